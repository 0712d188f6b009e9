-- Shapes need no art, and stay sharp at any size.

local kit = require "kit"

local ZIGZAG = { -65, -30, -32, 30, 0, -30, 32, 30, 65, -30 }

---@return number[]
local function spiral()
  local points = {}
  for step = 0, 80 do
    table.insert(points, 0.75 * step * math.cos(step / 4))
    table.insert(points, 0.75 * step * math.sin(step / 4))
  end
  return points
end

local SHAPES = {
  { "circle", { circle = 52, fill = kit.CORAL } },
  { "ellipse, stroked", {
    ellipse = { 140, 84 }, fill = kit.SKY, fill_alpha = 0.3, stroke = kit.SKY, stroke_width = 5,
  } },
  { "rect, with corner_radius", { rect = { 124, 84 }, corner_radius = 22, fill = kit.MINT } },
  { "polygon", { polygon = kit.star(5, 62, 27), fill = kit.GOLD } },
  { "line", { line = { -60, -35, 60, 35 }, stroke = kit.VIOLET, stroke_width = 12 } },
  { "path, mitred", { path = ZIGZAG, stroke = kit.GOLD, stroke_width = 12, join = "miter" } },
  { "path, rounded", {
    path = ZIGZAG, stroke = kit.CORAL, stroke_width = 12, join = "round", cap = "round",
  } },
  { "path of 81 points", { path = spiral(), stroke = kit.SKY, stroke_width = 4, cap = "round" } },
}

local TWIRL = action.rotate_by(-2 * math.pi, 1.2, { ease = "out_back" })

---@type Page
local page = { title = "Shapes", hint = "Tap a shape to twirl it. Only its own outline counts." }

function page.build()
  kit.backdrop()
  for i, entry in ipairs(SHAPES) do
    kit.cell(entry[1], i, 4):add { name = "shape", shape = entry[2], on_tap = "twirl" }
  end
end

---@param shape Node
function game.twirl(shape)
  shape:run(TWIRL)
end

function page.poke(bot)
  bot:tap(scene:find_all("shape")[math.random(#SHAPES)])
end

return page
