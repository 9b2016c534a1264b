import { ContentState, Editor, EditorState } from "draft-js";
import "draft-js/dist/Draft.css";
import { createElement, useState } from "react";
import { createRoot } from "react-dom/client";
import { holder, saveWith, startText } from "./page.js";

// A break inside a paragraph must not pass for the end of one.
const textOf = (block) => block.getText().replaceAll("\n", "<br>");

function Page() {
  const [editorState, onChange] = useState(() =>
    EditorState.createWithContent(ContentState.createFromText(startText)),
  );
  const blocks = editorState.getCurrentContent().getBlocksAsArray();
  saveWith(() => blocks.map(textOf).join("\n"));
  return createElement(Editor, {
    editorState,
    onChange,
    placeholder: "Write here",
  });
}
createRoot(holder).render(createElement(Page));
