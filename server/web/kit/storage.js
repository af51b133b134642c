// What the browser remembers. Where storage is refused, it lasts as long as the page.

/** @param {() => Storage} area */
function shelf(area) {
  /** @type {Map<string, any>} */
  const fallback = new Map();
  return {
    /** @param {string} key @returns {any} */
    get(key) {
      try {
        return JSON.parse(area().getItem(`greffier.${key}`) ?? "null") ?? fallback.get(key);
      } catch {
        return fallback.get(key);
      }
    },
    /** @param {string} key @param {unknown} value `undefined` forgets it. @returns {boolean} Whether it will last. */
    set(key, value) {
      try {
        if (value === undefined) area().removeItem(`greffier.${key}`);
        else area().setItem(`greffier.${key}`, JSON.stringify(value));
        return true;
      } catch {
        fallback.set(key, value);
        return false;
      }
    },
  };
}

export const device = shelf(() => localStorage);
export const tab = shelf(() => sessionStorage);
