// What the built program exports.

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function initSync(options: { module: WebAssembly.Module }): unknown;
export function startPage(canvas: HTMLCanvasElement, address: string): void;
export function addFile(path: string, bytes: Uint8Array, modified: number): void;
/** A file that has been added, or a link. */
export function open(target: string): void;
export function showError(text: string): void;
export function runNextTask(): Promise<void>;
export function answer(request: Uint8Array): Uint8Array<ArrayBuffer>;
