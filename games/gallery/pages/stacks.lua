-- Each tree is three flat pictures. Its `stack` shifts them apart towards the screen's edges.

local meadow = require "meadow"

---@type Page
local page = {
  title = "Stacks",
  hint = "Walk among the trees. They lean away from the middle, and fade when you are near.",
  update = meadow.update, poke = meadow.stroll,
}

---@param x number
---@param y number
local function plant(x, y)
  local tree = scene:add { name = "tree", x = x, y = y, z = 1, rotation = math.random(6) }
  for height, texture in ipairs { "trunk", "middle", "crown" } do
    tree:add { texture = texture, z = height }
  end
  tree.body = { circle = 14, dynamic = false }
end

local function declare_stacks()
  local stack = { offset = 30, fade_near = scene:find_all("ladybird"), opaque_distance = 130 }
  for _, tree in ipairs(scene:find_all("tree")) do
    tree.stack = stack
  end
end

function page.build()
  meadow.add()
  for row = 0, 6 do
    for x = 100 + row % 2 * 100, meadow.WIDTH - 100, 200 do
      local y = 120 + 160 * row
      if x ~= meadow.WIDTH / 2 or y ~= meadow.HEIGHT / 2 then -- The players start there.
        plant(x + math.random(-35, 35), y + math.random(-25, 25))
      end
    end
  end
  declare_stacks()
end

function page.enter(player)
  meadow.enter(player)
  declare_stacks()
end

page.leave = meadow.leave

return page
