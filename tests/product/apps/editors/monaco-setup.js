import { holder, saveWith, startText } from "./page.js";

export function setUp(monaco) {
  // Nothing here needs the work that Monaco gives to its worker.
  self.MonacoEnvironment = {
    getWorker: () => new Worker(URL.createObjectURL(new Blob([""]))),
  };
  holder.style.height = "300px";
  const editor = monaco.editor.create(holder, {
    value: startText,
    language: "python",
  });
  saveWith(() => editor.getValue());
}
