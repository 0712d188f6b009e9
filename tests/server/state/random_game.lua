-- A game that does anything at all, at random, from every kind of handler. Many of its moves fail,
-- on a node that has just been removed for one, and their messages become part of the state.
game.categories = { "red", "green", "blue" }
game.inputs = { move = { stick = "left" }, jump = { button = "space" } }
game.pointer = true

local random = math.random
local Thing = { kind = "thing" }
Thing.__index = Thing
local LOADED = { Thing, { 1, 2.0, "three" }, action.rotate_by(1, 0.3), action.call("act", { 7 }) }
local EASINGS = { "linear", "in", "out_back", "in_out_elastic", "out_in_bounce" }
local TEXTURES = { "ship", "coin1", "coin2", "coin3" }
local JUGGLERS = { "world", "menu" }
local NODES_MAX = 40

local function chance(share) return random() < share end
local function between(low, high) return low + (high - low) * random() end
local function pick(list) return #list > 0 and list[random(#list)] or nil end
local function maybe(share, value) return chance(share) and value or nil end
local function place() return between(0, 400), between(0, 300) end
local function any_node() return pick(state.nodes) end
local function any_player() return pick(match:players()) end

local function remember(list, value)
  list[#list + 1] = value
  if #list > NODES_MAX then return table.remove(list, random(#list)) end
end

local function any_body_node()
  for _ = 1, 6 do
    local node = any_node()
    if node and node.alive and node.body then return node end
  end
end

local SHAPES = {
  function() return { circle = between(5, 30) } end,
  function() return { rect = { between(10, 70), between(10, 40) } } end,
  function() return { polygon = { -20, -10, 20, -10, 0, between(5, 30) } } end,
  function() return { polygon = { -25, -20, 25, -20, 25, 20, 0, between(-10, 0), -25, 20 } } end,
  function() return { edge = { -60, 0, 60, between(-20, 20) } } end,
  function() return { chain = { -60, 10, -20, 0, 20, 0, 60, between(0, 30) } } end,
  function() return { loop = { -30, -30, 30, -30, 0, 40 } } end,
  function()
    return { shapes = { { circle = 10, center = { -12, 0 } }, { rect = { between(8, 40), 8 } } } }
  end,
}

local function any_body()
  local body = pick(SHAPES)()
  body.category = maybe(0.8, pick(game.categories))
  body.collides = maybe(0.2, { pick(game.categories) })
  body.contacts = maybe(0.4, { [pick(game.categories)] = "touch" })
  body.separations = maybe(0.2, { [pick(game.categories)] = "touch" })
  body.restitution, body.friction = maybe(0.3, random()), maybe(0.5, random())
  body.linear_damping, body.angular_damping = maybe(0.5, between(0, 4)), maybe(0.5, between(0, 4))
  body.precise, body.max_speed = chance(0.1), maybe(0.1, 200)
  if chance(0.2) then body.dynamic = false end
  return body
end

local any_action

local function any_value(depth)
  local kind = random(depth > 2 and 14 or 17)
  local node, player = any_body_node(), any_player()
  if kind <= 9 then
    return (select(kind, random(-5, 5), random(3) + 0.0, pick { 0 / 0, 1 / 0, -0.0, 2 ^ 63 },
      pick { "", "é", "\255\0", ("long"):rep(20) }, pick(LOADED), any_node(), player,
      pick(state.values), pick(state.handles)))
  elseif kind <= 14 then
    return (select(kind - 9, node and node.body, pick { match, scene, scene.gravity, state },
      player and pick { player.input, player.input.move, player.pointer },
      match:juggler(pick(JUGGLERS)), pick(state.joints)))
  elseif kind == 15 then
    return any_action(2)
  end
  local made = setmetatable({}, pick { Thing, { __index = LOADED } })
  for _ = 1, random(0, 3) do
    made[pick { "a", "b", true, 0.5, -3, any_node() or "c", player or "d" }] = any_value(depth + 1)
  end
  made.self = maybe(0.2, made)
  return made
end

function any_action(depth)
  local seconds = between(0.01, 0.8)
  local options = { ease = pick(EASINGS), delay = maybe(0.3, between(0, 0.2)) }
  local x, y = place()
  local kind = random(depth > 2 and 11 or 16)
  if kind <= 8 then
    return (select(kind, action.move_to(x, y, seconds, options), action.wait(seconds),
      action.move_by(x / 4, -y / 4, seconds, options), action.rotate_by(2, seconds, options),
      action.tween({ scale = 2, alpha = 0.5, color = "#102030" }, seconds, options),
      action.follow({ x, y, y, x }, seconds, options), action.custom("act", seconds / 8),
      action.animate(TEXTURES, seconds / 4, { resize = chance(0.5), restore = chance(0.5) })))
  elseif kind <= 11 then
    return kind == 9 and action.call("act", any_value(3), nil, any_value(3))
      or kind == 10 and LOADED[random(3, 4)] or chance(0.3) and action.remove() or action.wait(0)
  end
  local first, second = any_action(depth + 1), any_action(depth + 1)
  return (select(kind - 11, action.sequence { first, second }, action.group { first, second },
    action.times(random(0, 3), first), action.forever(action.sequence { first, action.wait(0.2) }),
    action.reversed(action.sequence { LOADED[3], action.move_by(x, 0, seconds, options) })))
end

local function keep_node(node)
  local dropped = remember(state.nodes, node)
  if dropped then dropped:remove() end
end

local moves = {}

function moves.add()
  local x, y = place()
  local parent = chance(0.2) and any_node() or scene
  keep_node(parent:add {
    x = x, y = y, rotation = maybe(0.5, random()), name = maybe(0.5, "n" .. random(3)),
    texture = maybe(0.5, pick(TEXTURES)), body = maybe(0.85, any_body()),
    data = maybe(0.3, { value = any_value(1) }),
  })
end

function moves.decorate()
  local node = any_node()
  node.text, node.font_size, node.z = maybe(0.5, "tick " .. match.tick), random(10, 30), random(3)
  node.emitter = maybe(0.5, { texture = "coin1", birth_rate = 9, acceleration = { 0, -9 } })
  node.parallax, node.scroll = maybe(0.3, { "sky", "" }), { random(-9, 9), 0 }
  remember(state.values, node.emitter or node.anchor)
end

function moves.remove() any_node():remove() end
function moves.clone() keep_node(any_node():clone { x = place() }) end
function moves.reparent() any_node().parent = chance(0.5) and any_node() or scene end
function moves.teleport() any_node():teleport(place()) end
function moves.nudge() any_node()[pick { "x", "y", "rotation" }] = between(0, 300) end
function moves.replace_body() any_node().body = maybe(0.7, any_body()) end
function moves.push() any_body_node().body:impulse(between(-1e5, 1e5), 1e5, place()) end
function moves.force() any_body_node().body:force(between(-1e6, 1e6), 0) end
function moves.throw() any_body_node().body.vx = between(-5000, 5000) end
function moves.weigh() any_body_node().body[pick { "mass", "density" }] = between(0.5, 900) end
function moves.recolour() any_body_node().body.category = pick(game.categories) end
function moves.store() remember(state.values, any_value(1)) end
function moves.write_data() any_node().data[pick { "a", "b" }] = any_value(1) end
function moves.pause() any_node().paused = chance(0.3) end
function moves.hurry() any_node().time_scale = between(0, 3) end
function moves.cancel() pick(state.handles):cancel() end
function moves.cancel_key() any_node():cancel(maybe(0.5, "key")) end
function moves.clear() match:juggler(pick(JUGGLERS)):clear() end
function moves.juggle() match:juggler(pick(JUGGLERS)).speed = between(0, 2) end
function moves.unjoin() pick(state.joints):remove() end
function moves.show_hud() keep_node(any_player().hud:add { text = match.tick }) end

function moves.reshape()
  local key, shape = next(pick(SHAPES)())
  any_body_node().body[key] = shape
end

function moves.switch()
  local field = pick {
    "dynamic", "allows_rotation", "allows_sleep", "affected_by_gravity", "precise", "one_way",
  }
  any_body_node().body[field] = chance(0.6)
end

function moves.change_world()
  scene.gravity, scene.physics_speed = { 0, pick { 0, -600, -600 } }, pick { 1, 1, 1, 0.5, 2, 0 }
end

function moves.run()
  local options = { key = maybe(0.3, "key"), juggler = maybe(0.3, pick(JUGGLERS)) }
  remember(state.handles, any_node():run(any_action(1), options))
end

function moves.set_timer()
  local start = chance(0.2) and match.every or match.after
  local dropped = remember(state.handles, start(match, between(0.1, 1), "act", any_value(2)))
  if dropped then dropped:cancel() end
end

function moves.join()
  local kind = pick { "pin", "fixed", "spring", "slide", "limit" }
  local other = maybe(0.7, any_body_node())
  remember(state.joints, scene:joint {
    kind = kind, a = any_body_node(), b = other, anchor_b = not other and { place() } or nil,
    collide = chance(0.3), max = kind ~= "fixed" and maybe(0.3, 200) or nil,
    motor_speed = (kind == "pin" or kind == "slide") and maybe(0.3, 3) or nil,
  })
end

function moves.read_joint()
  local joint = pick(state.joints)
  state.sum = joint.force + joint.position + joint.speed + joint.torque
end

function moves.query()
  local x, y = place()
  local _, hit = scene:ray(x, y, place())
  remember(state.values, { hit or false, scene:near(x, y, 60), any_node():intersects(any_node()) })
end

-- What a restore could get wrong with no change to the bytes that it saves.
function moves.compare()
  local seen = {}
  for _, value in ipairs(state.values) do
    local kind = math.type(value) or getmetatable(value)
    seen[#seen + 1] = tostring(kind == Thing and value.kind or kind) .. tostring(value)
    for _, other in ipairs { any_node(), match, state, any_player(), table.unpack(LOADED) } do
      seen[#seen + 1] = rawequal(value, other) and "=" or ""
    end
    for key in pairs(type(value) == "table" and value or {}) do seen[#seen + 1] = tostring(key) end
  end
  for _, handle in ipairs(state.handles) do seen[#seen + 1] = tostring(handle.running) end
  state.seen = table.concat(seen)
end

function moves.drive()
  any_player():drive(chance(0.8) and any_body_node() or any_node(), pick {
    { kind = "top_down", speed = 200, acceleration = maybe(0.5, 900) },
    { kind = "thrust", drag = random(), turn_acceleration = maybe(0.5, 9) },
    { kind = "toward_pointer", hold = maybe(0.5, "jump"), turn_speed = random(0, 5) },
    { kind = "platformer", jump = "jump" },
  })
end

function moves.steer()
  local options = { speed = between(50, 400), face = chance(0.5), wander = chance(0.5) }
  options[pick { "seek", "flee", "arrive", "pursue", "evade" }] = pick { { place() }, any_node() }
  options[pick { "align", "cohere", "separate" }] = maybe(0.7, pick(game.categories))
  if chance(0.1) then any_node():steer() else any_node():steer(options) end
end

function moves.load_map()
  state.map = scene:load_map("cave", { x = between(0, 300), y = between(-50, 100) })
  keep_node(state.map)
  if chance(0.3) then keep_node(pick(state.map:children())) end
end

function moves.dig()
  local ground = state.map:layer("Ground")
  for _ = 1, random(20) do
    ground:set_tile(random(0, 7), random(0, 3), pick { "wall", "moss", false })
  end
  remember(state.values, ground:tile_at(place()) or state.map.properties)
  if chance(0.3) then state.map:remove_object(pick(state.map:objects())) end
end

function moves.present()
  assert(chance(0.25), "not this time")
  match:present({ enter = "act", keep = { any_node() } }, "level", any_value(2))
end

local NAMES = { "add", "add", "add", "add", "run", "run", "run", "join", "store" }
for name in pairs(moves) do NAMES[#NAMES + 1] = name end

local function move(name)
  local worked, message = pcall(moves[name])
  state.message = message
  if worked and not state.worked[name] then
    state.worked[name] = true
    print(name)
  end
end

function game.level()
  scene.gravity = { 0, pick { 0, -600, -600, -600 } }
  scene:add { body = { loop = { -50, -50, 450, -50, 450, 400, -50, 400 }, category = "red" } }
  for _ = 1, random(4, 25) do move("add") end
end

function game.start()
  state.nodes, state.values, state.handles, state.joints, state.worked = {}, {}, {}, {}, {}
  state.pace = pick { 0.02, 0.2, 1 } -- A quiet match lets bodies come to rest.
  print("moves: " .. #NAMES - 9)
  game.level()
  for _ = 1, random(0, 30) do move(pick(NAMES)) end
end

function game.update()
  if chance(state.pace) then move(pick(NAMES)) end
end

function game.act(subject, ...)
  if chance(0.1) then remember(state.values, table.pack(subject, ...)) end
  if chance(0.05) then pcall(function() subject:remove() end) end
  if chance(state.pace / 4) then move(pick(NAMES)) end
end

function game.touch(node, other, hit)
  state.impulse = hit.impulse
  game.act(chance(0.5) and node or other, hit)
end

function game.join(player)
  player.data.friend = any_player()
  move("drive")
end

game.leave, game.after_actions, game.after_physics = game.act, game.update, game.update
