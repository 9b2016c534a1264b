// Up to version 0.52, Monaco takes keys in a textarea.
import * as monaco from "monaco-textarea";
import { setUp } from "./monaco-setup.js";

setUp(monaco);
