import ace from "ace-builds";
import "ace-builds/src-noconflict/mode-python.js";
import { holder, saveWith, startText } from "./page.js";

holder.style.height = "300px";
const editor = ace.edit(holder, { value: startText, mode: "ace/mode/python" });
saveWith(() => editor.getValue());
