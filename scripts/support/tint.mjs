// Compiles the shaders found in MIR files with Dawn, on its back end that needs no GPU.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { create } from 'webgpu';

const ESCAPES = { n: '\n', t: '\t' };
const unescape = (literal) =>
  literal.replace(/\\(?:u\{(\w+)\}|(.))/g, (_, code, char) =>
    code ? String.fromCodePoint(parseInt(code, 16)) : (ESCAPES[char] ?? char));

function shadersIn(path) {
  const lines = readFileSync(path, 'utf8').split('\n').filter((line) => line.includes('@compute'));
  const literals = lines.flatMap((line) => [...line.matchAll(/const "((?:[^"\\]+|\\.)*)"/g)]);
  return new Set(literals.map((match) => unescape(match[1])).filter((text) => text.includes('@compute')));
}

const gpu = create(['backend=null']);
const adapter = await gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });

let failed = false;
for (const path of process.argv.slice(2)) {
  const shaders = shadersIn(path);
  let accepted = 0;
  for (const code of shaders) {
    device.pushErrorScope('validation');
    device.createShaderModule({ code });
    const error = await device.popErrorScope();
    if (error) console.error(error.message);
    else accepted += 1;
  }
  console.log(`${basename(path, '.mir')}: Tint accepts ${accepted} of ${shaders.size} shaders`);
  failed ||= accepted === 0 || accepted < shaders.size;
}
device.destroy();
process.exit(failed ? 1 : 0);
