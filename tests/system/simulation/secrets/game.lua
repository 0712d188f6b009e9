-- Keeps replication busy, and has secrets. A node that only one player may see has their id as its
-- z, which is how the simulation knows.

local WIDTH, HEIGHT = 900, 600
local NOBODY = 100000
local SPARKS = { total = 3 }

game.size = { 400, 300 }
game.max_players = 5
local inputs = { move = { stick = "left" } }
for button = 10, 41 do
  inputs["button" .. button] = { button = "space" }
end
game.inputs = inputs

---@param node Node
---@param reader Player|nil
local function entrust(node, reader)
  node.visible_to = reader or {}
  node.z = reader and reader.id or NOBODY
end

---@generic T
---@param list T[]
---@return T|nil
local function any(list) return list[1] and list[math.random(#list)] end

---@param seconds number
---@return Node
local function add_family(seconds)
  local head = scene:add {
    x = math.random(WIDTH), y = math.random(HEIGHT), width = 20, height = 20,
  }
  head:add { x = 12, width = 6, height = 6 }:run(action.rotate_by(5, seconds))
  head:add { y = 12, text = "tick " .. match.tick }
  head:run(action.sequence {
    action.move_by(math.random(-200, 200), math.random(-200, 200), seconds, { ease = "in_out" }),
    action.remove(),
  })
  return head
end

function game.start()
  state.cards = {}
  for i = 1, 6 do
    state.cards[i] = scene:add { x = i * WIDTH / 7, y = HEIGHT / 2, width = 30, height = 40 }
    state.cards[i]:add { text = "card " .. i }
    entrust(state.cards[i], nil)
  end
  state.token = scene:add { width = 5, height = 5 }
  scene:add { body = { loop = { 0, 0, WIDTH, 0, WIDTH, HEIGHT, 0, HEIGHT } } }
  for i = 1, 3 do
    scene:add {
      x = i * 200, y = 300, width = 20, height = 20,
      body = { circle = 10, restitution = 1, vx = 170, vy = 90 * i },
    }
  end
  match:every(0.15, "deal")
  match:every(0.5, "spawn")
  match:every(7, "swarm")
end

---@param player Player
function game.join(player)
  local pawn = scene:add {
    x = WIDTH / 2, y = HEIGHT / 2, width = 20, height = 20, body = { circle = 10 },
  }
  player.data.pawn = pawn
  player.data.hand = pawn:add { y = 20, text = player.name }
  entrust(player.data.hand, player)
  player.hud:add { x = 50, y = 20, text = player.name, z = player.id }
  player:drive(pawn, { kind = "top_down", input = "move", speed = 300 })
  player:follow(pawn)
end

---@param player Player
function game.leave(player) player.data.pawn:remove() end

function game.bot() end

function game.update()
  for _, player in ipairs(match:players()) do
    player.data.hand.x = 10 * math.sin(match.tick / 9)
  end
end

function game.deal()
  local card = any(state.cards)
  if math.random(3) == 1 then
    card.visible_to, card.z = nil, 0
  else
    entrust(card, any(match:players()))
  end
  card:children()[1].text = "dealt at " .. match.tick
  state.token.parent = any(state.cards)
  any(state.cards):burst(SPARKS)
end

function game.spawn()
  local head = add_family(0.05 + 2 * math.random())
  if math.random(3) == 1 then entrust(head, any(match:players())) end
  head:burst(SPARKS)
end

-- More than one datagram holds.
function game.swarm()
  for _ = 1, 25 do
    add_family(0.5).text = string.rep("swarm ", 30)
  end
end
