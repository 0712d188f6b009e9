local dealer = require "dealer"
local grid = require "grid"
local helpers = require "tests.helpers"
local layouts = require "layouts"
local paths = require "paths"

local function play_out(t, creatures, solution)
  for _, pair in ipairs(solution) do
    local first, second = pair[1], pair[2]
    t:ok(creatures[first] and creatures[first] == creatures[second], "the two are twins")
    t:ok(paths.between(creatures, first, second), "a free path joins them")
    creatures[first], creatures[second] = nil, nil
  end
  t:equal(creatures, {})
end

test("a point belongs to the hexagon that it is in, even near a corner", function(t)
  local place = grid.place(9, 5)
  local x, y = grid.position(place)
  t:equal(grid.place_at(x, y + 48), place)
  t:equal(grid.place_at(x + 42, y + 20), place)
  t:equal(grid.place_at(x + 40, y + 45), place + grid.NORTH_EAST)
end)

test("a path goes straight if it can, and round the rim if it must", function(t)
  local from, to = grid.place(3, 7), grid.place(7, 7)
  t:equal(paths.between(helpers.creatures { " f   f" }, from, to), { from, to })
  t:equal(paths.between(helpers.creatures { " f o f", "o o o o" }, from, to),
    { from, grid.place(4, 8), grid.place(6, 8), to })
end)

test("a path may not turn three times", function(t)
  local from, to = grid.place(3, 7), grid.place(8, 6)
  local creatures = helpers.creatures { " f o   o", "o o o f o", " o o o o" }
  t:equal(#paths.between(creatures, from, to), 4)
  creatures[to], creatures[to + grid.SOUTH_WEST] = nil, "fox"
  creatures[grid.place(6, 4)], creatures[grid.place(8, 4)] = "owl", "owl"
  t:equal(paths.between(creatures, from, to + grid.SOUTH_WEST), nil)
end)

test("every deal of every layout can be cleared", function(t)
  for _, layout in ipairs(layouts) do
    t:ok(#layout.places <= 52 and #layout.places % 2 == 0, layout.name)
    for _ = 1, 3 do
      local creatures, solution = dealer.deal(layout.places)
      t:equal(helpers.count(creatures), #layout.places)
      play_out(t, creatures, solution)
      t:tick()
    end
  end
end)

test("a second deal of any remnant keeps its creatures, and can be cleared", function(t)
  local function census(creatures)
    local counts = {}
    for _, kind in pairs(creatures) do counts[kind] = (counts[kind] or 0) + 1 end
    return counts
  end
  for _ = 1, 20 do
    local places, remnant = { table.unpack(layouts[1].places) }, {}
    for index = 1, 2 * math.random(6) do
      remnant[table.remove(places, math.random(#places))] = index <= 4 and "fox" or "owl"
    end
    local creatures, solution = dealer.redeal(remnant)
    t:equal(census(creatures), census(remnant))
    for place in pairs(creatures) do t:ok(remnant[place], "it uses the same places") end
    play_out(t, creatures, solution)
    t:tick()
  end
end)
