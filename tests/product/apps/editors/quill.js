import Quill from "quill";
import "quill/dist/quill.snow.css";
import { holder, saveWith, startText } from "./page.js";

holder.style.height = "300px";
const quill = new Quill(holder, { theme: "snow" });
quill.setText(startText);
saveWith(() => quill.getText().slice(0, -1));
