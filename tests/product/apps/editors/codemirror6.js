import { python } from "@codemirror/lang-python";
import { EditorView, basicSetup } from "codemirror";
import { holder, saveWith, startText } from "./page.js";

const height = EditorView.theme({ "&": { height: "300px" } });
const view = new EditorView({
  doc: startText,
  extensions: [basicSetup, python(), height],
  parent: holder,
});
saveWith(() => view.state.doc.toString());
