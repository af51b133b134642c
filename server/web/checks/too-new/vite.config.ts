import table from "../../vite.config.ts";

export default { ...table, build: { ...table.build, rolldownOptions: { input: "checks/too-new/sample.ts" } } };
