// What the editors' pages share. Each starts with the text that the server gives, and its button
// sends back what the editor's own API says that it holds.

export const holder = document.querySelector("#holder");
export const startText = JSON.parse(holder.dataset.text);

export function saveWith(getText) {
  document.querySelector("#save").onclick = () =>
    fetch("/saved", { method: "POST", body: getText() });
}
