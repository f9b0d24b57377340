// Writes the SDK's bundles and declarations. With --check, fails if those in the tree are stale.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { buildSync } from "esbuild";
import ts from "typescript";

const ENTRY = "clients/js/src/index.ts";
const TYPES = "clients/js/types";

/** @type {Map<string, string>} */
const files = new Map();

/** @type {[string, import("esbuild").BuildOptions][]} */
const BUNDLES = [
  ["clients/js/grantlane.js", { entryPoints: [ENTRY], format: "esm" }],
  [
    "clients/js/grantlane.classic.js",
    { entryPoints: ["clients/js/src/classic.ts"], format: "iife", globalName: "Grantlane", minify: true },
  ],
];
const banner = { js: "// The Grantlane SDK, under the MIT licence. Built from src/ by `npm run build`." };
for (const [name, options] of BUNDLES) {
  const { outputFiles } = buildSync({ ...options, bundle: true, target: "es2022", banner, write: false });
  files.set(name, outputFiles.map((file) => file.text).join(""));
}

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ".");
const declaring = { noEmit: false, declaration: true, emitDeclarationOnly: true, stripInternal: true };
ts.createProgram([ENTRY], { ...options, ...declaring, rootDir: dirname(ENTRY), outDir: TYPES }).emit(
  undefined,
  (name, text) => files.set(relative(".", name), text),
);

if (process.argv.includes("--check")) {
  const present = readdirSync(TYPES, { recursive: true }).map((name) => join(TYPES, String(name)));
  const stale = [...new Set([...files.keys(), ...present.filter((name) => name.endsWith(".ts"))])].filter(
    (name) => !ts.sys.fileExists(name) || readFileSync(name, "utf8") !== files.get(name),
  );
  if (stale.length) {
    console.error(`Run \`npm run build\`. Out of date: ${stale.join(", ")}`);
    process.exit(1);
  }
} else {
  rmSync(TYPES, { recursive: true, force: true });
  for (const [name, text] of files) {
    mkdirSync(dirname(name), { recursive: true });
    writeFileSync(name, text);
  }
}
