// Asks the server (answers.py) and fills each tab's panel. A form has one question out at a time: a new one, a change
// of its input, Cancel and a reload all end the request, and with it the work on the server.
window.muted = (() => {
  const LOST = "The connection to the server was lost. What you entered is still here: try again.";
  const visitor = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const questions = new Map();

  const part = (name, selector) => document.querySelector(`#${name}-answer ${selector}`);
  const fieldsOf = (form, values) => Object.fromEntries(form.fields.map((key, i) => [key, values[i]?.path ?? values[i]]));
  const differ = (keys, old, now) => keys.some((key) => JSON.stringify(old[key]) !== JSON.stringify(now[key]));
  const updatesOf = (form, answer) => form.updates.map((key) => ({ __type__: "update", ...answer?.updates?.[key] }));
  // Gradio takes a bare value for one output, and a list for several.
  const outputs = (form, answer) => (form.updates.length === 1 ? updatesOf(form, answer)[0] : updatesOf(form, answer));

  const problem = (sentence) => {
    const line = Object.assign(document.createElement("p"), { className: "problem", textContent: sentence });
    line.setAttribute("role", "alert");
    return line.outerHTML;
  };
  const refusal = async (response) => (await response.json().catch(() => ({}))).error ?? LOST;

  const fetchAnswer = async (name, fields, signal, onProgress) => {
    const headers = { "Content-Type": "application/json", "X-Visitor": visitor };
    // Half an emoji is no valid text. One character for one keeps every offset.
    const body = JSON.stringify(fields, (_, value) => value?.toWellFormed?.() ?? value);
    try {
      const response = await fetch(`answers/${name}`, { method: "POST", headers, body, signal });
      if (!response.ok) return { html: problem(await refusal(response)) };
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let unread = "", chunk; !(chunk = await reader.read()).done; ) {
        const lines = (unread + chunk.value).split("\n\n");
        unread = lines.pop();
        for (const message of lines.map((line) => JSON.parse(line.slice("data: ".length)))) {
          if (!message.progress) return message;
          if (!signal.aborted) onProgress(message.progress);
        }
      }
    } catch {
      // Either the network failed, or the question was withdrawn and nobody reads this answer.
    }
    return { html: problem(LOST) };
  };

  const withdraw = (name) => {
    questions.get(name)?.controller.abort();
    questions.delete(name);
  };

  // Gives null if the question was withdrawn meanwhile.
  const put = async (name, fields, onProgress = () => {}) => {
    withdraw(name);
    const controller = new AbortController();
    questions.set(name, { fields, controller });
    const answer = await fetchAnswer(name, fields, controller.signal, onProgress);
    return controller.signal.aborted ? null : answer;
  };

  const show = (name, html) => {
    part(name, ".status").hidden = true;
    part(name, ".content").innerHTML = html;
    part(name, ".content").ariaBusy = false;
  };

  const showProgress = (name, { status = "Working…", share }) => {
    part(name, ".status").hidden = false;
    part(name, ".status span").textContent = status;
    share ? (part(name, "progress").value = share) : part(name, "progress").removeAttribute("value");
  };

  const bringIntoView = (name) => {
    const panel = document.querySelector(`#${name}-answer`);
    const box = panel.getBoundingClientRect();
    const isBelowForm = box.top > panel.closest(".workspace").getBoundingClientRect().top + 20;
    if (isBelowForm || box.top < 0) panel.scrollIntoView({ block: "start" });
  };

  // Until the visitor's next move.
  const keepInView = (name) => {
    const observer = new ResizeObserver(() => bringIntoView(name));
    observer.observe(document.querySelector(`#${name}-answer`).closest(".workspace"));
    for (const move of ["pointerdown", "keydown", "focusin", "wheel"]) {
      document.addEventListener(move, () => observer.disconnect(), { once: true, capture: true });
    }
  };

  const answerInPanel = async (form, fields) => {
    let soFar = "";
    const answer = await put(form.name, fields, (progress) => {
      if (progress.html && progress.html !== soFar) show(form.name, (soFar = progress.html));
      showProgress(form.name, progress);
    });
    if (answer) show(form.name, answer.html);
    return answer;
  };

  const ask = async (form, values) => {
    show(form.name, "");
    showProgress(form.name, {});
    bringIntoView(form.name);
    const answer = await answerInPanel(form, fieldsOf(form, values));
    // The page may have been too short before.
    if (answer) bringIntoView(form.name);
    // An update may unfold a part of the form, which on a phone pushes the answer down.
    if (answer?.updates && Object.keys(answer.updates).length) keepInView(form.name);
    return outputs(form, answer);
  };

  const changed = async (form, values) => {
    const [old, now] = [questions.get(form.name)?.fields, fieldsOf(form, values)];
    if (old && differ(form.subject, old, now)) {
      withdraw(form.name);
      show(form.name, "");
    } else if (old && differ(form.fields, old, now)) {
      part(form.name, ".content").ariaBusy = true;
      return outputs(form, await answerInPanel(form, now));
    }
    return outputs(form, null);
  };

  const follow = async (form, values) => outputs(form, await put(form.name, fieldsOf(form, values)));

  // Left to the browser, a download that has expired fails without a word.
  const download = async (link) => {
    const list = link.parentElement;
    const response = await fetch(link.href).catch(() => null);
    const content = response?.ok && (await response.blob().catch(() => null));
    if (list.nextElementSibling?.matches(".problem")) list.nextElementSibling.remove();
    if (!content) return list.insertAdjacentHTML("afterend", problem(response ? await refusal(response) : LOST));
    const href = URL.createObjectURL(content);
    Object.assign(document.createElement("a"), { href, download: link.download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };

  const copy = async (button) => {
    const text = button.previousElementSibling.textContent;
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // That API needs HTTPS and, in an embedded page, the host's permission.
      const fill = (event) => (event.preventDefault(), event.clipboardData.setData("text/plain", text));
      document.addEventListener("copy", fill, { once: true });
      if (!document.execCommand("copy")) return document.removeEventListener("copy", fill);
    }
    button.textContent = "Copied";
  };

  document.addEventListener("click", (event) => {
    const control = event.target.closest?.(".answer :is(.cancel, .copy, .downloads a)");
    if (control?.matches(".cancel")) {
      const name = control.closest("[id$=-answer]").id.replace("-answer", "");
      withdraw(name);
      show(name, '<p class="hint">Cancelled.</p>');
    } else if (control?.matches(".copy")) {
      copy(control);
    } else if (control) {
      event.preventDefault();
      download(control);
    }
  });

  return { ask, changed, follow };
})();
