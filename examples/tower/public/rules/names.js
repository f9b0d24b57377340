// A new hero's name. Players can change it, but few do, and boards must tell them apart.

const FIRST = `Wren Alder Briar Cinder Dove Elm Fern Gale Hazel Ivy Jay Kestrel Lark Moss Nettle Oak Pike Quill Reed
  Sorrel Teal Umber Vetch Willow Yarrow Ash Birch Clover Dusk Ember Finch Gorse Heath Iris Juniper Linden`;
const FRONT =
  "Amber Black Bright Cold Copper Dawn Far Flint Frost Gold Grey High Iron Long Mist Night Red Storm";
const BACK =
  "blade bough brook cloak fall field foot forge helm hill mere ridge shield song spire step vale wick";

/** @param {string} words */
function pick(words) {
  const all = words.split(/\s+/);
  return all[Math.floor(Math.random() * all.length)];
}

export const newName = () => `${pick(FIRST)} ${pick(FRONT)}${pick(BACK)}`;
