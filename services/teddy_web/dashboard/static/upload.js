// Sends the chosen export with a progress bar, and refuses one that is too large before it starts.

export function sendWithProgress(form) {
  const input = form.elements.file;
  const bar = form.querySelector("progress");
  const warn = (event) => event.preventDefault();

  function refuse(why) {
    form.querySelector(".error").textContent = why;
    input.setAttribute("aria-invalid", "true");
    input.focus();
  }

  // The page follows the import by itself, and a reload would lose what is typed in other steps.
  function accept() {
    form.reset();
    form.querySelector(".error").textContent = "";
    input.removeAttribute("aria-invalid");
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!bar.hidden) return;
    if (input.files[0].size > form.dataset.mostBytes) return refuse(form.dataset.tooLarge);

    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onloadend = () => {
      removeEventListener("beforeunload", warn);
      bar.hidden = true;
      if (request.status === 200) return accept();
      const why = request.response?.querySelector("#why-file, .door [role=alert]")?.textContent;
      refuse(why || "The upload broke off. Try again.");
    };
    request.open("POST", form.action);
    request.setRequestHeader("Accept", "text/html");
    request.responseType = "document";
    addEventListener("beforeunload", warn);
    bar.hidden = false;
    request.send(new FormData(form));
  });
}
