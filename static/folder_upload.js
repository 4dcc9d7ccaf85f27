// Sends a chosen folder as one file and a listing; documents/panel_models/forms.py says why.

const input = document.querySelector("input[webkitdirectory]");

input.form.addEventListener("formdata", ({ formData }) => {
  const files = [...input.files];
  if (!files.length) return;
  formData.set(input.name, new Blob(files), files[0].webkitRelativePath.split("/")[0]);
  formData.set("listing", new Blob([JSON.stringify(files.map((file) => [file.webkitRelativePath, file.size]))]));
});
