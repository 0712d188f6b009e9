-- Which creatures a free path joins. A path runs over places with no creature, in up to three
-- straight legs. Nothing here touches the scene.

local grid = require "grid"
local shuffle = require "shuffle"

local MOST_LEGS = 3

---@alias Creatures table<integer, string> The kind of creature at each place that has one.

---@class Route
---@field place integer Where it ends.
---@field legs integer
---@field length integer
---@field before Route? The route to its last corner.

local paths = {}

---Walks straight on from the end of a route, and notes each place that it is the best way to.
---@param creatures Creatures
---@param routes table<integer, Route>
---@param before Route
---@param step integer
local function add_leg(creatures, routes, before, step)
  local place, legs, length = before.place + step, before.legs + 1, before.length + 1
  while grid.holds(place) do
    local known = routes[place]
    if not known or (known.legs == legs and known.length > length) then
      routes[place] = { place = place, legs = legs, length = length, before = before }
    end
    if creatures[place] then return end
    place, length = place + step, length + 1
  end
end

---@param creatures Creatures
---@param start integer
---@return table<integer, Route> # The route with the fewest legs to each place within reach.
local function explore(creatures, start)
  local routes = { [start] = { place = start, legs = 0, length = 0 } }
  for legs = 0, MOST_LEGS - 1 do
    local corners = {}
    for place, route in pairs(routes) do
      if route.legs == legs and (place == start or not creatures[place]) then
        corners[#corners + 1] = route
      end
    end
    for _, corner in ipairs(corners) do
      for _, step in ipairs(grid.DIRECTIONS) do add_leg(creatures, routes, corner, step) end
    end
  end
  return routes
end

---@param creatures Creatures
---@param from integer
---@param to integer
---@return integer[]? # The ends and corners of a free path, in order, if there is one.
function paths.between(creatures, from, to)
  local route = explore(creatures, from)[to]
  if not route then return nil end
  local corners = {}
  while route do
    table.insert(corners, 1, route.place)
    route = route.before
  end
  return corners
end

---Picks at random two equal creatures that a free path joins.
---@param creatures Creatures
---@return integer? first Nil if there are none.
---@return integer? second
function paths.find_twins(creatures)
  local places = {}
  for place in pairs(creatures) do places[#places + 1] = place end
  shuffle(places)
  for _, first in ipairs(places) do
    local routes, twins = explore(creatures, first), {}
    for _, second in ipairs(places) do
      if second ~= first and routes[second] and creatures[second] == creatures[first] then
        twins[#twins + 1] = second
      end
    end
    if #twins > 0 then return first, twins[math.random(#twins)] end
  end
end

return paths
