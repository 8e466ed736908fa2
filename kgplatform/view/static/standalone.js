// The page that `kg viz` writes. All that it knows is in the file.

import { drawnDetails, showDetails } from "./details.js";
import { byId } from "./dom.js";
import { focusOnSlash, namedLike, picker } from "./picker.js";
import { Stage, highlightOf } from "./stage.js";

function start({ drawing, properties, evidence }) {
  const known = new Map(Object.entries(properties));
  let marks = { highlight: highlightOf(evidence), chosen: null, hidden: [] };

  function change(changes) {
    marks = { ...marks, ...changes };
    stage.show(drawing, marks);
    const details = drawnDetails(drawing, marks.chosen, known.get(marks.chosen) ?? {});
    showDetails(details, { colour: stage.colourOf(marks.chosen), onChoose });
  }

  const onChoose = (chosen) => change({ chosen });
  const stage = new Stage({ onChoose, onOpen: onChoose, onHide: (hidden) => change({ hidden }) });
  picker(byId("search"), (text) => namedLike(text, drawing.nodes), (node) => onChoose(node.id));
  focusOnSlash(byId("search"));
  change({});
}

start(JSON.parse(byId("data").textContent));
