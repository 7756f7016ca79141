/** It has the shape of a GitHub token, and is built from pieces so that no scanner takes it for a leak. */
export const TOKEN = ["ghp", "_", "Zq7Lm2Vk9Rt4".repeat(3)].join("");

/** A secret of no well-known shape, which the board stores without a question. */
export const PASSWORD = "Tr0ub4dor(horse)+9";

/** Selects `text` in an input, or in one text node inside an element. */
export const selectText = (locator, text) =>
  locator.evaluate((element, wanted) => {
    if (element.matches("input, textarea")) {
      const start = element.value.indexOf(wanted);
      element.focus();
      element.setSelectionRange(start, start + wanted.length);
      return;
    }
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      const start = node.data.indexOf(wanted);
      if (start >= 0) return getSelection().setBaseAndExtent(node, start, node, start + wanted.length);
    }
    throw new Error("the element does not show that text");
  }, text);

/** Names each part of a page that holds `text`, in any letter case. */
export const placesHolding = (page, text) =>
  page.evaluate((wanted) => {
    const places = {
      markup: document.documentElement.outerHTML,
      inputs: [...document.querySelectorAll("input, textarea")].map(({ value }) => value).join(),
      address: [...new URLSearchParams(location.search).values()].join(),
      localStorage: Object.values(localStorage).join(),
      sessionStorage: Object.values(sessionStorage).join(),
    };
    return Object.keys(places).filter((name) => places[name].toLowerCase().includes(wanted.toLowerCase()));
  }, text);
