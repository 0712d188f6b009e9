local board = require "board"
local grid = require "grid"

local helpers = {}

---Reads rows of letters, from the top, as creatures. "f" is a fox, "o" an owl and "p" a pig.
function helpers.creatures(picture)
  local kinds, creatures = { f = "fox", o = "owl", p = "pig" }, {}
  for line, text in ipairs(picture) do
    for index, letter in text:gmatch("()(%a)") do
      creatures[grid.place(index + 1, 8 - line)] = kinds[letter]
    end
  end
  return creatures
end

---Starts a round for Ann and Bob, on the pictured board if there is one.
function helpers.race(t, picture)
  local ann, bob = t:join("Ann"), t:join("Bob")
  t:tap(ann, scene.hud:find("play"))
  if picture then
    scene:find("board"):remove()
    board.add(helpers.creatures(picture))
  end
  return ann, bob
end

---The cell of the top row's nth place.
function helpers.top(nth) return state.cells[grid.place(1 + 2 * nth, 7)] end

---Taps cells of the top row in turn.
function helpers.tap(t, player, ...)
  for _, nth in ipairs { ... } do t:tap(player, helpers.top(nth):find("ground")) end
end

function helpers.count(creatures)
  local count = 0
  for _ in pairs(creatures) do count = count + 1 end
  return count
end

return helpers
