-- One move, with each easing. A client is sent each curve once, and plays it by itself.

local kit = require "kit"

local WAYS = { "in", "out", "in_out", "out_in" }
local FAMILIES = { "", "_back", "_elastic", "_bounce" }
local REACH = 62

---@type Page
local page = { title = "Easings", hint = "Tap for slow motion: they all run on one named clock." }

---@param card Node
---@param ease Easing
---@param color Color
local function add_runner(card, ease, color)
  card:add { y = 12, width = 2 * REACH, height = 4, color = kit.INK }
  local runner = card:add { x = -REACH, y = 12, shape = { circle = 12, fill = color } }
  local options = { ease = ease, delay = 0.4 }
  runner:run(action.forever(action.sequence {
    action.tween({ x = REACH }, 1.5, options), action.tween({ x = -REACH }, 1.5, options),
  }), { juggler = match:juggler("easings") })
end

function page.build()
  kit.backdrop()
  for row, family in ipairs(FAMILIES) do
    for column, way in ipairs(WAYS) do
      local card = kit.card(way .. family, 230 * column - 95, 512 - 100 * row, 216, 86)
      add_runner(card, way .. family, kit.accent(row))
    end
  end
end

function page.tap()
  local clock = match:juggler("easings")
  clock.speed = clock.speed == 1 and 0.25 or 1
end

return page
