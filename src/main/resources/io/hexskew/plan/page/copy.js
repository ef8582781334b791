// Gives each command a button that copies it. Where the clipboard is closed, it stays selected.

for (const block of document.querySelectorAll(".command")) {
  const code = block.querySelector("code");
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(code);
    button.textContent = "Selected";
    await navigator.clipboard?.writeText(code.textContent).then(() => (button.textContent = "Copied"), () => {});
  });
  block.append(button);
}
