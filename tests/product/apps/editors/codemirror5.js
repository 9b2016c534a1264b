import CodeMirror from "codemirror5";
import "codemirror5/addon/edit/closebrackets.js";
import "codemirror5/lib/codemirror.css";
import "codemirror5/mode/python/python.js";
import { holder, saveWith, startText } from "./page.js";

const field = holder.appendChild(document.createElement("textarea"));
field.value = startText;
const editor = CodeMirror.fromTextArea(field, {
  mode: "python",
  lineNumbers: true,
  autoCloseBrackets: true,
});
saveWith(() => editor.getValue());
