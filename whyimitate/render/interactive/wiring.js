// Wires the page's controls to its formulas. It knows no mathematics, and reads typed text only as a number.
// An element with `data-formula` is computed from the values of its block: first whether to show it, then the rest.

const within = (element, selector) => [...element.querySelectorAll(selector)];
const computed = (number, values) => formulas[number](values);

/** A whole number, a decimal or a fraction of two such. Anything else is NaN. */
function readNumber(text) {
  const parts = text.replace(/[−–]/g, "-").split("/").map(part => {
    const [, sign, whole, places = ""] = /^([-+]?)\s*(\d*)(?:\.(\d*))?$/.exec(part.trim()) ?? [];
    return whole || places ? fraction(BigInt(sign + whole + places), 10n ** BigInt(places.length)) : NaN;
  });
  return parts.length > 2 ? NaN : parts.reduce((top, bottom) => div(top, bottom));
}

/** As a decimal, with the fraction beside it if the decimal is rounded and the fraction is short. */
function showNumber(output, value) {
  const to = digits => Number(value).toLocaleString("en", {maximumSignificantDigits: digits, useGrouping: false});
  const isRounded = eq(readNumber(to(4)), value) !== true, decimal = to(isRounded ? 3 : 4);
  const exact = isRounded && isExact(value) && value.bottom < 1000n ? `${value.top}/${value.bottom}` : "";
  const [main, aside] = output.children;
  main.textContent = Number.isNaN(value) ? "none" : (isRounded ? "≈\u2009" : "") + decimal.replace("-", "−");
  aside.textContent = exact.replace("-", "−");
}

function showRemarks(block, values) {
  const remarks = within(block, ".remark[data-formula]");
  const first = remarks.find(remark => computed(remark.dataset.formula, values)[0] === true);
  for (const remark of remarks) remark.classList.toggle("absent", remark !== first);
  for (const readout of within(block, ".readout")) {
    const [shown, value] = computed(readout.dataset.formula, values);
    readout.hidden = shown !== true;
    showNumber(readout.querySelector("output"), value);
  }
}

/** The values themselves, or for a mark with a recurrence each of its states, in floats. */
function states({start, following, steps}, values) {
  if (!steps) return [values];
  const floats = values.map(Number), after = (formula, state) => [...floats, ...computed(formula, state).map(Number)];
  const path = [after(start, values)];
  while (path.length <= steps) path.push(after(following, path.at(-1)));
  return path;
}

/** A mark's points, in hundredths of its plot from the top left. */
function places(mark, values) {
  const [left, right, bottom, top] = JSON.parse(mark.closest(".frame").dataset.window), points = [];
  for (const state of states(mark.dataset, values)) {
    const [shown, ...numbers] = computed(mark.dataset.formula, state);
    for (let i = 0; shown === true && i < numbers.length; i += 2) {
      points.push([100 * (numbers[i] - left) / (right - left), 100 * (top - numbers[i + 1]) / (top - bottom)]);
    }
  }
  return points.filter(point => point.every(Number.isFinite));
}

function draw(mark, values) {
  const points = places(mark, values);
  if (mark instanceof SVGElement) {
    const dots = mark.classList.contains("dots");
    mark.setAttribute("d", points.map((point, i) => dots ? `M${point}h.001` : `${i ? "L" : "M"}${point}`).join(""));
  } else {
    mark.hidden = !points.length;
    if (points.length) [mark.style.left, mark.style.top] = points[0].map(part => `${part}%`);
  }
}

/** A slider or a set of radio buttons. Either is at a `position` among its exact `values`. */
function control(element) {
  const inputs = within(element, "input"), output = element.querySelector("output");
  const values = element.dataset.values.split(" ").map(readNumber);
  return {
    values,
    get position() { return output ? inputs[0].valueAsNumber : inputs.findIndex(input => input.checked); },
    set position(position) { if (output) inputs[0].value = position; else inputs[position].checked = true; },
    show(value) {
      if (!output) return;
      showNumber(output, value);
      inputs[0].setAttribute("aria-valuetext", output.children[1].textContent || output.children[0].textContent);
    },
  };
}

function wireExplorable(block) {
  const controls = within(block, ".control").map(control);
  const current = () => controls.map(({values, position}) => values[position]);

  function update() {
    const values = current();
    controls.forEach((control, i) => control.show(values[i]));
    for (const mark of within(block, ".mark")) draw(mark, values);
    showRemarks(block, values);
  }

  // Trying each position of each slider spares every figure the inverse of its own formulas.
  function drag(handle, {clientX, clientY}) {
    const frame = handle.closest(".frame").getBoundingClientRect();
    for (const moved of JSON.parse(handle.dataset.moves)) {
      const others = current();
      const distances = controls[moved].values.map(value => {
        const [[x, y] = [Infinity, Infinity]] = places(handle, others.map((other, i) => i === moved ? value : other));
        return Math.hypot(frame.left + frame.width * x / 100 - clientX, frame.top + frame.height * y / 100 - clientY);
      });
      const least = Math.min(...distances);
      if (least < distances[controls[moved].position]) controls[moved].position = distances.indexOf(least);
    }
    update();
  }

  block.addEventListener("input", update);
  for (const button of within(block, "[data-positions]")) {
    button.addEventListener("click", () => {
      JSON.parse(button.dataset.positions).forEach((position, i) => controls[i].position = position);
      update();
    });
  }
  for (const handle of within(block, ".handle")) {
    handle.addEventListener("pointerdown", event => handle.setPointerCapture(event.pointerId));
    handle.addEventListener("pointermove", event => handle.hasPointerCapture(event.pointerId) && drag(handle, event));
  }
  update();
}

function wireQuestion(form) {
  const blanks = within(form, ".blank"), reply = form.querySelector(".reply");
  const typed = blank => blank.querySelector("input[type=text], input:checked")?.value ?? "";
  form.addEventListener("input", () => reply.replaceChildren());
  form.addEventListener("submit", () => {
    const values = blanks.map(blank => readNumber(typed(blank)));
    const unread = blanks.filter((_, i) => !isExact(values[i]));
    for (const blank of blanks) blank.querySelector("input").setAttribute("aria-invalid", unread.includes(blank));
    const marked = (unread[0] ?? form).querySelector(":scope > template").content.cloneNode(true);
    showRemarks(marked, values);
    reply.replaceChildren(marked);
    unread[0]?.querySelector("input").focus();
  });
}

within(document, ".explorable").forEach(wireExplorable);
within(document, ".question").forEach(wireQuestion);
document.body.classList.add("responds");
