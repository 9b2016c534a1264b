// Monaco's own loader makes it a global.
import * as monaco from "monaco-textarea";
import { setUp } from "./monaco-setup.js";

window.monaco = monaco;
setUp(monaco);
