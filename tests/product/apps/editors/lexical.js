import { registerRichText } from "@lexical/rich-text";
import {
  $createParagraphNode,
  $createTextNode,
  $getRoot,
  createEditor,
} from "lexical";
import { holder, saveWith, startText } from "./page.js";

const editor = createEditor();
holder.contentEditable = "true";
editor.setRootElement(holder);
registerRichText(editor);
editor.update(() => {
  for (const line of startText.split("\n")) {
    $getRoot().append($createParagraphNode().append($createTextNode(line)));
  }
});

// A break inside a paragraph must not pass for the end of one.
const textOf = (block) => block.getTextContent().replaceAll("\n", "<br>");
saveWith(() =>
  editor.read(() => $getRoot().getChildren().map(textOf).join("\n")),
);
