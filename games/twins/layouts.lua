-- The shapes of the boards, which the rounds take in turn. Each needs an even number of cells.

local grid = require "grid"

---@class Layout
---@field name string
---@field places integer[]

---@param name string
---@param picture string[] Seven rows, from the top, with an "o" for each cell.
---@return Layout
local function layout(name, picture)
  local places = {}
  for line, text in ipairs(picture) do
    for index in text:gmatch("()o") do
      places[#places + 1] = grid.place(index + 1, 8 - line)
    end
  end
  return { name = name, places = places }
end

return {
  layout("Honeycomb", {
    " o o o o o o o ",
    "o o o o o o o o",
    " o o o o o o o ",
    "o o o o o o o o",
    " o o o o o o o ",
    "o o o o o o o o",
    " o o o o o o o ",
  }),
  layout("Lagoon", {
    "   o o o o o   ",
    "  o o o o o o  ",
    " o o o   o o o ",
    "o o o     o o o",
    " o o o   o o o ",
    "  o o o o o o  ",
    "   o o o o o   ",
  }),
  layout("Butterfly", {
    " o o       o o ",
    "o o o     o o o",
    " o o o o o o o ",
    "    o o o o    ",
    " o o o o o o o ",
    "o o o     o o o",
    " o o       o o ",
  }),
  layout("Two islands", {
    " o o o   o o o ",
    "o o o     o o o",
    " o o o   o o o ",
    "o o o o o o o o",
    " o o o   o o o ",
    "o o o     o o o",
    " o o o   o o o ",
  }),
}
