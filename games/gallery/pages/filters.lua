-- A filter treats a node and all below it as one picture: here, a balloon and its label.

local kit = require "kit"

local FILTERS = {
  { "none" },
  { "blur", { kind = "blur", radius = 3 } },
  { "glow", { kind = "glow", radius = 6, color = kit.SKY } },
  { "shadow", { kind = "shadow", radius = 3, strength = 0.9, offset = { 8, -7 } } },
  { "bloom", { kind = "bloom", radius = 6, strength = 0.6 } },
  { "grey", "grey" },
  { "sepia", "sepia" },
  { "invert", "invert" },
}

---@type Page
local page = {
  title = "Filters",
  hint = "Tap a card to put its filter on the whole scene, and the first to take it off.",
}

function page.build()
  kit.backdrop()
  for i, entry in ipairs(FILTERS) do
    local cell = kit.cell(entry[1], i, 4)
    local picture = cell:add { filter = entry[2] }
    picture:add { texture = "balloon", x = -30 }
    picture:add { text = "Up!", x = 48, y = -20, bold = true, color = kit.GOLD }
    picture:run(kit.sway({ y = 4 }, { y = -4 }, 1 + i / 10))

    local card = cell.parent
    card.name, card.on_tap, card.data.filter = "card", "filter_scene", entry[2]
  end
end

---@param card Node
function game.filter_scene(card)
  scene.filter = card.data.filter
end

function page.poke(bot)
  bot:tap(scene:find_all("card")[scene.filter and 1 or math.random(2, #FILTERS)])
end

return page
