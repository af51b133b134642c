import compat from "eslint-plugin-compat";

const LOOKBEHIND = "Literal[value=/[(][?]<[=!]/], TemplateElement[value.raw=/[(][?]<[=!]/]";

// It reads the bundle, so the libraries are held to iOS 15.4 too.
export default [
  compat.configs["flat/recommended"],
  {
    languageOptions: { ecmaVersion: 2022 },
    settings: {
      browsers: ["ios_saf 15.4"],
      lintAllEsApis: true,
      ignoreConditionalChecks: true,
      // The table asks whether these are there, and does without.
      polyfills: ["Notification", "PushManager", "navigator.vibrate", "navigator.wakeLock", "trustedTypes"],
    },
    // What other browsers had by 2022, and neither the plugin nor the types can see.
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "StaticBlock", message: "Static blocks need iOS 16.4." },
        // Vite rewrites such a pattern as a string, which then fails as it runs.
        { selector: LOOKBEHIND, message: "Lookbehind needs iOS 16.4." },
      ],
      "no-restricted-properties": ["error", { property: "requestSubmit", message: "It needs iOS 16." }],
    },
  },
];
