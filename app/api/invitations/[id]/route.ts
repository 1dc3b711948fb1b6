import { noContent, route } from "@/lib/http/route.ts";

export const DELETE = route({ access: "owner" }, async ({ app, id }) => {
  await app.accounts.team().links.withdraw(id);
  return noContent();
});
