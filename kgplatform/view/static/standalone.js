// The page that `kg viz` writes. All that it knows is in the file.

import { drawnDetails, showDetails } from "./details.js";
import { byId } from "./dom.js";
import { focusOnSlash, namedLike, picker } from "./picker.js";
import { Stage, colourOf, highlightOf } from "./stage.js";

function start({ drawing, properties, evidence }) {
  const known = new Map(Object.entries(properties));
  let marks = { highlight: highlightOf(evidence), chosen: null, hidden: [] };

  function change(changes) {
    marks = { ...marks, ...changes };
    const details = drawnDetails(drawing, marks.chosen, known.get(marks.chosen) ?? {});
    showDetails(details, { colour: colourOf(drawing, marks.chosen), onChoose });
    stage.show(drawing, marks);
  }

  const onChoose = (chosen) => change({ chosen });
  const stage = new Stage({ onChoose, onOpen: onChoose, onHide: (hidden) => change({ hidden }) });
  picker(byId("search"), (text) => namedLike(text, drawing.nodes), ({ id }) => (stage.returnTo(id), onChoose(id)));
  focusOnSlash(byId("search"));
  change({});
}

start(JSON.parse(byId("data").textContent));
