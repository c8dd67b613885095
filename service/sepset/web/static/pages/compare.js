// Two versions side by side, and what the change means.

import { ask } from "../api.js";
import { fill, h } from "../dom.js";
import { Picture } from "../picture.js";
import { progressOf } from "../progress.js";
import { go, path, withQuery } from "../urls.js";
import { badge, card, empty, latestOnly, problem, select, verdict } from "../widgets.js";
import { counted, decimal, statement, variable, variables } from "../wording.js";

const SHOWN_CHANGES = 50;
const VERDICTS = {
  equivalent: ["green", "The same independences", "Both versions imply the same statements."],
  gained: ["blue", "Independences gained", "The newer version implies all that the older does, and more."],
  lost: ["orange", "Independences lost", "The older version implies statements that the newer does not."],
  both: ["orange", "Independences gained and lost", "Each version implies statements that the other does not."],
  incomparable: ["orange", "Nothing to compare", "The versions do not observe any two variables in common."],
};

export function compareTab({ entry, model, choices, query, signal }) {
  const older = query.get("against") ?? choices.map(([version]) => version).find((version) => version < model.version);
  if (!older) return card(null, empty("There is no earlier version to compare with."));
  const against = `${entry.name}@${older}`;
  const chooser = (label, name, chosen) => {
    const onchange = ({ target }) =>
      go(
        withQuery(path`#/models/${entry.name}/compare`, {
          version: model.version,
          against: older,
          [name]: target.value,
        }),
      );
    return h("label.row", h("strong", label), select({ onchange }, choices, chosen));
  };
  const pictures = {
    older: new Picture({ tools: chooser("Older", "against", older) }),
    newer: new Picture({ tools: chooser("Newer", "version", model.version) }),
  };
  const [failure, findings] = [h("div"), h("div.stack")];

  /** A witness's path is drawn in the version where it is open. */
  const draw = latestOnly(signal, (signal, openIn, witness) => {
    const marks = (side) =>
      side === openIn && { x: witness.x, y: witness.y, given: witness.given, around: witness.edge };
    const around = witness?.edge ?? witness?.x;
    const drawn = Object.entries(pictures).map(([side, picture]) =>
      picture.show(model, { against, side, ...marks(side), around }, signal),
    );
    Promise.all(drawn).then(
      () => fill(failure),
      (error) => signal.aborted || fill(failure, problem(error)),
    );
  });

  function witnesses(title, found, openIn) {
    function onclick({ currentTarget: button }, witness) {
      const wasPressed = button.ariaPressed === "true";
      for (const other of findings.querySelectorAll(".witness")) other.ariaPressed = other === button && !wasPressed;
      draw(...(wasPressed ? [] : [openIn, witness]));
      pictures[openIn].element.scrollIntoView({ block: "nearest" });
    }
    const item = (witness) =>
      h(
        "button.witness",
        { "aria-pressed": false, onclick: (event) => onclick(event, witness) },
        statement(witness),
        witness.edge && h("small", "because of ", edge(witness.edge)),
      );
    const hint = h("p.muted", `Choose one to see its open path in the ${openIn} version.`);
    return card(title, found.length ? [hint, found.map(item)] : h("p.muted", "None."));
  }

  const arrow = model.summary.kind === "bayesian_network" ? " → " : " — ";
  const edge = ([tail, head], between = arrow) => [variable(tail), between, variable(head)];

  function show(diff) {
    const [tone, title, meaning] = VERDICTS[diff.verdict];
    const scope =
      diff.compared_on &&
      ` They are compared on the ${counted(diff.compared_on.length, "variable")} that both observe.`;
    const lists = h(
      "div.columns",
      witnesses("Lost", diff.lost, "newer"),
      witnesses("Gained", diff.gained, "older"),
      changesCard(diff, edge),
    );
    fill(findings, verdict(tone, title, h("p", meaning, scope)), lists);
  }

  draw();
  ask("diff", { model: model.reference, against }, signal, (job) => fill(findings, card(null, progressOf(job)))).then(
    show,
    (error) => fill(findings, problem(error)),
  );
  return [failure, h("div.columns.compare", pictures.older.element, pictures.newer.element), findings];
}

function changesCard(diff, edge) {
  const kinds = [
    ["added", "green", diff.variables.added, variable],
    ["removed", "red", diff.variables.removed, variable],
    ["added", "green", diff.edges.added, edge],
    ["removed", "red", diff.edges.removed, edge],
    ["reversed", "blue", diff.edges.reversed, edge],
    ["added", "green", diff.edges.bidirected_added, (ends) => edge(ends, " ↔ ")],
    ["removed", "red", diff.edges.bidirected_removed, (ends) => edge(ends, " ↔ ")],
    ["changed", "plain", diff.variables.changed, (change) => [variable(change.variable), `: ${change.property}`]],
    ["table", "plain", diff.tables, tableChange],
  ];
  const items = kinds.flatMap(([label, tone, changes, show]) =>
    changes.slice(0, SHOWN_CHANGES).map((change) => h("li", badge(label, tone), h("span", show(change)))),
  );
  const rest = kinds.reduce((total, [, , changes]) => total + changes.length, -items.length);
  return card(
    "Changes",
    items.length ? h("ul.changes", items) : h("p.muted", "None."),
    rest > 0 && h("p.muted", `And ${counted(rest, "other")}${diff.truncated ? " or more" : ""}.`),
  );
}

function tableChange({ variables: names, change, largest_difference: difference }) {
  return [variables(names), `: ${change}`, difference !== undefined && `, by up to ${decimal(difference, 2)}`];
}
