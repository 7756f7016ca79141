/** The parts of the page, found as a person would name them. */

export const lane = (page, name) => page.getByRole("main").getByRole("region", { name, exact: true });
export const card = (within, title) => within.locator(".card").getByRole("link", { name: title });
export const titlesIn = (page, name) => lane(page, name).locator(".card-title").allTextContents();
export const panel = (page) => page.getByRole("complementary");
export const section = (page, name) => panel(page).getByRole("region", { name, exact: true });
export const field = (within, name) => within.getByRole("textbox", { name, exact: true });
export const button = (within, name) => within.getByRole("button", { name, exact: true });

/** Waits until an item has the deciding keys and they work. */
export const armed = (within) => within.locator("[data-keys=armed]").waitFor();

/** Presses a deciding key as soon as it works. */
export async function pressArmed(page, key) {
  await armed(page);
  await page.keyboard.press(key);
}

/** Says that a review which has changed was read again. */
export const acknowledge = (within) => button(within, "I have read it").first().click();

/** Lifts `source` and holds it over the top of `target`. `page.mouse.up()` drops it. */
export async function dragOver(page, source, target) {
  await source.hover();
  await page.mouse.down();
  const { x, y, width } = await target.boundingBox();
  await page.mouse.move(x + width / 2, y + 8, { steps: 6 });
  // A browser reports where a drag is only on the move after it arrives.
  await page.mouse.move(x + width / 2, y + 6, { steps: 2 });
}

export async function dragTo(page, source, target) {
  await dragOver(page, source, target);
  await page.mouse.up();
}

/** A valid PNG of one pixel. */
export const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** Answers the file picker that a click on `opener` brings up. */
export async function pickFiles(page, opener, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), opener.click()]);
  await chooser.setFiles(files);
}

/** Composes a word, and accepts it with the Enter that an input method keeps for itself. */
export async function compose(page, text) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Input.imeSetComposition", {
    text,
    selectionStart: text.length,
    selectionEnd: text.length,
  });
  await devtools.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    code: "Enter",
    windowsVirtualKeyCode: 229,
  });
  await devtools.send("Input.insertText", { text });
}

/** Sets `window.ran` if it is ever taken for HTML. */
export const MARKUP = "<img src=x onerror=window.ran=1>";
