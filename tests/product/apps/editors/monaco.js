import * as monaco from "monaco-editor";
import { setUp } from "./monaco-setup.js";

setUp(monaco);
