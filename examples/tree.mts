// A tree view for an editor extension: each kind of item, whether each one loads, and a checkbox that switches it.
//
//     node dist/examples/tree.mjs [NAME]    prints the tree, after it has switched the item of that name

import { applyEditsAsync, planEditAsync, resolveAsync } from "kendex-copilot";
import type { StateItem } from "kendex-copilot";

async function children(dir: string): Promise<Map<string, StateItem[]>> {
  const byKind = new Map<string, StateItem[]>();
  for (const item of (await resolveAsync(dir)).items()) byKind.set(item.kind, [...(byKind.get(item.kind) ?? []), item]);
  return byKind;
}

function label({ name, status, reason, switch: edit }: StateItem): string {
  const checkbox = edit ? (status === "active" ? "[x]" : "[ ]") : "   ";
  return `${checkbox} ${name}${reason ? `: ${reason.message}` : ""}`;
}

async function toggle(dir: string, { switch: edit }: StateItem): Promise<void> {
  if (!edit) return;
  const plan = await planEditAsync({ dir, edit });
  if (plan.reason) throw new Error(`That would have no effect: ${plan.reason.message}`);
  await applyEditsAsync(plan);
}

async function main(dir: string, clicked: string | undefined): Promise<void> {
  const item = [...(await children(dir)).values()].flat().find(({ name }) => name === clicked);
  if (item) await toggle(dir, item);
  for (const [kind, items] of await children(dir)) console.log([kind, ...items.map(label)].join("\n  "));
}

void main(".", process.argv[2]);
