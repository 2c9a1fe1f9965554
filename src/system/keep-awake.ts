import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";

/** No machine falls asleep in less, and a short run pays for no process. */
const AFTER_MS = 500;

// ES_CONTINUOUS | ES_SYSTEM_REQUIRED, which lasts as long as the thread that asked.
const ON_WINDOWS = `
$kernel = Add-Type -Name Power -Namespace Kenpin -PassThru -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'
[void]$kernel::SetThreadExecutionState(2147483649)
[void][Console]::In.ReadToEnd()`;

/** Programs that keep the machine awake until their stdin closes. Each is tried if the one before it fails. */
export function inhibitorsFor(platform: NodeJS.Platform): string[][] {
  if (platform === "darwin") return [["caffeinate", "-i", "cat"]];
  if (platform === "win32") {
    const encoded = Buffer.from(ON_WINDOWS, "utf16le").toString("base64");
    return [
      ["powershell.exe", "-NoProfile", "-NonInteractive", "-InputFormat", "None", "-EncodedCommand", encoded],
    ];
  }
  // Outside a login session, as under cron, the default policy grants only the second.
  return ["sleep:idle", "idle"].map((what) => [
    "systemd-inhibit",
    `--what=${what}`,
    "--who=kenpin",
    "--why=A job is running",
    "--mode=block",
    "cat",
  ]);
}

let runs = 0;
let timer: NodeJS.Timeout | undefined;
let inhibitor: ChildProcess | undefined;

// It waits on a pipe from this process, so the kernel ends it even after kill -9.
function inhibit([command = [], ...others]: string[][]): void {
  const [program, ...args] = command;
  if (program === undefined) return;
  const child = spawn(program, args, {
    stdio: ["pipe", "ignore", "ignore"],
    cwd: "/",
    windowsHide: true,
    // Without a terminal, it cannot ask for a password.
    detached: process.platform !== "win32",
  });
  inhibitor = child;
  // A machine that has no such program just runs.
  child.on("error", () => {}).unref();
  child.on("exit", () => inhibitor === child && inhibit(others));
  (child.stdin as Socket | null)?.on("error", () => {}).unref();
}

function begin(): void {
  try {
    inhibit(inhibitorsFor(process.platform));
  } catch {
    // Nor is a lack of memory or descriptors a reason to end the run.
  }
}

/** Keeps the machine awake until each call has had its `allowSleep`. The first call says from when. */
export function keepAwake(afterMs = AFTER_MS): void {
  if (runs++ === 0) timer = setTimeout(begin, afterMs).unref();
}

export function allowSleep(): void {
  if (--runs > 0) return;
  clearTimeout(timer);
  inhibitor?.stdin?.destroy();
  inhibitor = undefined;
}
