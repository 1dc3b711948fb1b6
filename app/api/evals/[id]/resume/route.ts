import { noContent, route } from "@/lib/http/route.ts";

export const POST = route({ access: "member", owns: "eval" }, ({ app, id }) =>
  app.evals.start(id, "server").then(noContent),
);
