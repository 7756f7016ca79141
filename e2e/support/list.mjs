/** The parts of the list view, found as a person would name them. */

export const rows = (page) => page.getByRole("list", { name: "Tickets" });
export const row = (page, title) => rows(page).getByRole("link", { name: title });
export const listed = (page) => rows(page).locator(".row-title").allTextContents();
export const chips = (page) => page.getByRole("group", { name: "Show" }).getByRole("button");
export const chip = (page, name) => chips(page).filter({ hasText: new RegExp(`^${name} `) });
export const bulkBar = (page) => page.getByRole("region", { name: "Selection" });

/** The visible controls that reach past a side of the window. */
export const cutOff = (page) =>
  page.locator("a, button, input").evaluateAll((controls) =>
    controls
      .filter((control) => control.checkVisibility())
      .filter((control) => {
        const { left, right } = control.getBoundingClientRect();
        return left < 0 || right > innerWidth;
      })
      .map((control) => control.outerHTML),
  );
