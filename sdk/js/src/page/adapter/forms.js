// Form fields are left to the browser in real play, and what the player makes of them is recorded as their values.

const CLICKED_TYPES = ["button", "submit", "reset", "image", "checkbox", "radio", "file"];

/** @returns {Element[]} */
export const formFields = () => [...document.querySelectorAll("input, select, textarea")];

/** @type {(target: unknown) => target is HTMLInputElement} */
export function isFormField(target) {
  if (target instanceof HTMLInputElement) return !CLICKED_TYPES.includes(target.type);
  return target instanceof HTMLSelectElement || target instanceof HTMLTextAreaElement;
}

/** @param {[number, string]} change */
export function changeField([index, value]) {
  const field = formFields()[index];
  if (!isFormField(field)) return;
  if (field.value !== value) field.value = value;
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}
