const browsers = ["ios_saf 15.4"];

// Each plugin sees features that the other misses. Those that are allowed are comforts, which iOS does without.
export default {
  plugins: ["stylelint-browser-compat", "stylelint-no-unsupported-browser-features"],
  rules: {
    "plugin/browser-compat": [
      true,
      {
        browserslist: browsers,
        allow: {
          features: [
            "at-rules.page", // A printed sheet gets the default margins.
            "properties.accent-color",
            "properties.outline", // It works, with square corners.
            "properties.overflow-anchor",
            "properties.overscroll-behavior",
          ],
        },
      },
    ],
    "plugin/no-unsupported-browser-features": [
      true,
      {
        browsers,
        ignorePartialSupport: true,
        ignore: ["css-overflow-anchor", "css-overscroll-behavior", "css-paged-media"],
      },
    ],
  },
};
