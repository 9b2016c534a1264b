// Runs beside the page's own scripts, since only there can a code editor's own object be reached.
// It answers the isolated world's question for all of an editor's text.

(() => {
  /**
   * A Monaco that is bundled into a page's script leaves no way to its object.
   * @param {any} box The editor's outermost element.
   * @returns {unknown}
   */
  function textOf(box) {
    if (box.CodeMirror) return box.CodeMirror.getValue();
    if (box.env) return box.env.editor.getValue();
    if (box.matches(".cm-editor")) {
      const content = box.querySelector(".cm-content");
      const view = content.cmTile?.root.view ?? content.cmView.view;
      return view.state.doc.toString();
    }
    /** @type {any[]} */
    const editors = Reflect.get(window, "monaco").editor.getEditors();
    return editors.find((editor) => editor.getDomNode() === box).getValue();
  }

  /** @param {Event} event */
  function answer(event) {
    event.stopImmediatePropagation();
    try {
      const detail = textOf(event.composedPath()[0]);
      dispatchEvent(new CustomEvent("errand:modelAnswer", { detail }));
    } catch {
      // With no answer, the editor is read by what it draws.
    }
  }
  addEventListener("errand:model", answer, true);
})();
