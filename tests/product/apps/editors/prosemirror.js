import { exampleSetup } from "prosemirror-example-setup";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import "prosemirror-view/style/prosemirror.css";
import { holder, saveWith, startText } from "./page.js";

const paragraphs = startText
  .split("\n")
  .map((line) =>
    schema.node("paragraph", null, line ? schema.text(line) : null),
  );
const state = EditorState.create({
  doc: schema.node("doc", null, paragraphs),
  plugins: exampleSetup({ schema, menuBar: false }),
});
const view = new EditorView(holder, { state });
saveWith(() =>
  view.state.doc.children.map((block) => block.textContent).join("\n"),
);
