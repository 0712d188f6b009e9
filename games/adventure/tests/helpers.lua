local caves = require "caves"
local levels = require "levels"

local helpers = {}

---Goes to a level with these players in it, and waits until they can be hurt.
function helpers.enter(t, number, ...)
  local players = {}
  for seat, name in ipairs { ... } do
    players[seat] = t:join(name)
  end
  levels.present(number, "enter_level")
  t:tick()
  for _, player in ipairs(players) do
    player.data.hero.data.safe_until = 0
  end
  return table.unpack(players)
end

---Leaves the heroes on open ground, far from the map and its goblins.
function helpers.go_outside(...)
  for seat, player in ipairs { ... } do
    player.data.hero:teleport(-3000, 2000 * (seat - 1))
  end
end

function helpers.destroy_caves()
  for _, cave in ipairs(caves.standing()) do
    caves.hurt(cave, cave.data.health)
    game.cave_destroyed()
  end
end

return helpers
