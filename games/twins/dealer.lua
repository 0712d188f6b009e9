-- Deals boards that can be cleared. It plays a board of blanks, which all match, to its end, and
-- gives each two that it takes a kind. That order of play is then a solution. It cannot get stuck,
-- since nothing ever stands between the two blanks that are closest together.

local paths = require "paths"
local shuffle = require "shuffle"

local KINDS = atlas.names("creatures")

local dealer = {}

---@param places integer[]
---@param kinds string[] One for each pair.
---@return Creatures
---@return integer[][] solution Pairs of places, in an order that clears the board.
local function arrange(places, kinds)
  local blanks, creatures, solution = {}, {}, {}
  for _, place in ipairs(places) do blanks[place] = "blank" end
  shuffle(kinds)
  for index, kind in ipairs(kinds) do
    local first, second = paths.find_twins(blanks)
    blanks[first], blanks[second] = nil, nil
    creatures[first], creatures[second] = kind, kind
    solution[index] = { first, second }
  end
  return creatures, solution
end

---Fills the places with two pairs of each of some kinds.
---@param places integer[]
---@return Creatures
---@return integer[][] solution
function dealer.deal(places)
  local choice, kinds = { table.unpack(KINDS) }, {}
  shuffle(choice)
  for pair = 1, #places // 2 do kinds[pair] = choice[(pair + 1) // 2] end
  return arrange(places, kinds)
end

---Deals the same creatures again over the same places. Four of a kind can be paired in an order
---that leaves no move, and this is the way out.
---@param creatures Creatures
---@return Creatures
---@return integer[][] solution
function dealer.redeal(creatures)
  local places, kinds, unpaired = {}, {}, {}
  for place, kind in pairs(creatures) do
    places[#places + 1] = place
    if unpaired[kind] then kinds[#kinds + 1] = kind end
    unpaired[kind] = not unpaired[kind]
  end
  return arrange(places, kinds)
end

return dealer
