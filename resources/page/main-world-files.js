// Runs beside the page's own scripts, to see what they do with an uploaded file, and to stand in for
// `showOpenFilePicker`, which DevTools cannot answer. It changes nothing before the first upload.

/* global FileSystemFileHandle */

(() => {
  /** @type {string[]} The names of the files that are being uploaded. */
  let names = [];
  let isInstalled = false;

  /**
   * Tells `uploads.js`.
   * @param {"fileUsed" | "dropOpened"} news
   * @param {string} name
   */
  function tell(news, name = "") {
    dispatchEvent(new CustomEvent(`errand:${news}`, { detail: name }));
  }

  /**
   * @param {unknown} value
   * @param {number} depth
   */
  function noteFilesIn(value, depth) {
    if (value instanceof File) tell("fileUsed", value.name);
    else if (typeof value === "string") {
      // A page may first ask its server where to send a file of this name.
      for (const name of names) {
        if (value.includes(name)) tell("fileUsed", name);
      }
    } else if (depth > 0 && value && !ArrayBuffer.isView(value)) {
      for (const inner of Object.values(value).slice(0, 100)) {
        noteFilesIn(inner, depth - 1);
      }
    }
  }

  /**
   * @param {any} owner
   * @param {string[]} methods Those that read, send or store a file.
   */
  function watchCalls(owner, ...methods) {
    for (const method of methods.filter((each) => owner[each])) {
      owner[method] = new Proxy(owner[method], {
        apply(native, self, args) {
          if (names.length && self instanceof File) noteFilesIn(self, 0);
          else if (names.length) noteFilesIn(args, 3);
          return Reflect.apply(native, self, args);
        },
      });
    }
  }

  /** @param {"files" | "items"} property */
  function watchDropData(property) {
    const owner = DataTransfer.prototype;
    const getter = Object.getOwnPropertyDescriptor(owner, property)?.get;
    if (!getter) return;
    const get = new Proxy(getter, {
      apply(native, self, args) {
        if (names.length) tell("dropOpened");
        return Reflect.apply(native, self, args);
      },
    });
    Object.defineProperty(owner, property, { get });
  }

  /**
   * A handle that can be read, and not written to.
   * @param {File} file
   */
  function handleOf(file) {
    const permission = async ({ mode = "read" } = {}) =>
      mode === "read" ? "granted" : "denied";
    const handle = Object.create(FileSystemFileHandle.prototype);
    const members = {
      kind: "file",
      name: file.name,
      getFile: async () => file,
      isSameEntry: async (/** @type {unknown} */ other) => other === handle,
      queryPermission: permission,
      requestPermission: permission,
      async createWritable() {
        throw new DOMException("The file is read-only.", "NotAllowedError");
      },
    };
    for (const [name, value] of Object.entries(members)) {
      Object.defineProperty(handle, name, { value });
    }
    return handle;
  }

  /** @param {{ multiple?: boolean } | undefined} options */
  function pickThroughField(options) {
    const field = document.createElement("input");
    field.type = "file";
    field.multiple = Boolean(options?.multiple);
    return new Promise((resolve) => {
      field.onchange = () => resolve([...(field.files ?? [])].map(handleOf));
      field.click();
    });
  }

  function install() {
    const readers = ["ArrayBuffer", "BinaryString", "DataURL", "Text"];
    watchCalls(FileReader.prototype, ...readers.map((as) => `readAs${as}`));
    watchCalls(
      Blob.prototype,
      "arrayBuffer",
      "bytes",
      "slice",
      "stream",
      "text",
    );
    watchCalls(FormData.prototype, "append", "set");
    watchCalls(IDBObjectStore.prototype, "add", "put");
    watchCalls(Navigator.prototype, "sendBeacon");
    watchCalls(URL, "createObjectURL");
    watchCalls(WebSocket.prototype, "send");
    watchCalls(Worker.prototype, "postMessage");
    watchCalls(XMLHttpRequest.prototype, "send");
    watchCalls(window, "createImageBitmap", "fetch");
    watchDropData("files");
    watchDropData("items");

    const picker = Reflect.get(window, "showOpenFilePicker");
    if (!picker) return;
    const standIn = new Proxy(picker, {
      apply: (native, self, args) =>
        names.length
          ? pickThroughField(args[0])
          : Reflect.apply(native, self, args),
    });
    Reflect.set(window, "showOpenFilePicker", standIn);
  }

  addEventListener("errand:upload", (event) => {
    event.stopImmediatePropagation();
    names = JSON.parse(/** @type {CustomEvent} */ (event).detail);
    if (!isInstalled) install();
    isInstalled = true;
  });
})();
