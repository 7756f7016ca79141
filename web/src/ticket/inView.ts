/** Whether any part of the element shows, within the window and every scrolling box around it. */
export function isInView(element: Element | null | undefined): boolean {
  if (!element) return false;
  const box = element.getBoundingClientRect();
  for (let around = element.parentElement; around; around = around.parentElement) {
    if (getComputedStyle(around).overflow === "visible") continue;
    const { top, right, bottom, left } = around.getBoundingClientRect();
    if (box.bottom <= top || box.top >= bottom || box.right <= left || box.left >= right) return false;
  }
  return true;
}
