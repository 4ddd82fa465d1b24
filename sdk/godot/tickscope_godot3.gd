# Logs a group of nodes on each physics tick, as a trace for the Tickscope debugger. For Godot 3.
# Add it as an autoload named Tickscope, and put the nodes in the group "tickscope".
extends Node

const AXES := {"x": Vector3.RIGHT, "y": Vector3.UP, "z": Vector3.BACK}
# The other built-in actions are for editing text and moving the focus.
const GAME_UI_ACTIONS := [
	"ui_accept", "ui_cancel", "ui_select", "ui_left", "ui_right", "ui_up", "ui_down"
]
const STATIC_COLOR := [128, 136, 148, 160]
const BODY_COLOR := [80, 160, 255, 200]
const AREA_COLOR := [255, 200, 60, 90]
const ROUND_SIDES := 24
# Ends a variable that holds itself.
const MAX_DEPTH := 8
# A vector's parts are 32-bit floats, and further digits are noise.
const VECTOR_DIGITS := 7
const FLOAT_DIGITS := 15

# The file, which is replaced. If it is empty, or in a release, nothing is logged until `start`.
export var path := "user://run.jsonl"
export var group := "tickscope"
# The two coordinates of a 3D game that are drawn.
export(String, "xz", "xy", "zy", "yz") var plane := "xz"
# Actions that are logged by their strength, and not as buttons.
export var analog_actions := PoolStringArray()

var _file: File
var _tick := 0
var _extras := {}
var _ids := {}
var _last_positions := {}
var _variable_names := {}
var _is_3d := false
var _across := Vector3.RIGHT
var _along := Vector3.UP


func _init() -> void:
	# Last, so that a line has what the game's scripts did in its tick.
	set_process_priority(1 << 30)


func _ready() -> void:
	if path != "" and _file == null and OS.is_debug_build():
		start(path)


func _exit_tree() -> void:
	stop()


func _physics_process(delta: float) -> void:
	if _file == null:
		return
	var nodes := get_tree().get_nodes_in_group(group)
	if _tick == 0:
		_extras["@view"] = _view(nodes)
	var states := []
	var shapes := []
	var positions := {}
	for node in nodes:
		states.append(_state_of(node, delta, positions))
		_draw_member(node, shapes)
	var line := {"tick": _tick, "nodes": states, "@input": _actions(), "@draw": shapes}
	for key in _extras:
		line[key] = _extras[key]
	_file.store_line(_json(line))
	if _file.has_method("flush"):
		_file.call("flush")
	else:
		# Godot 3.2 has no flush, but a seek empties the buffer too.
		_file.seek_end()
	_last_positions = positions
	_extras = {}
	_tick += 1


# Begins a new file, with a new backdrop. Call it after a change of level.
func start(new_path: String) -> void:
	stop()
	var file := File.new()
	if file.open(new_path, File.WRITE) != OK:
		push_warning("Tickscope cannot write %s." % new_path)
		return
	_file = file
	print("Tickscope is logging to ", ProjectSettings.globalize_path(new_path))


func stop() -> void:
	if _file != null:
		_file.close()
	_file = null
	_tick = 0
	_extras = {}
	_ids = {}
	_last_positions = {}


# Gives this tick an event. The fields are copied now.
func event(event_name: String, fields: Dictionary = {}) -> void:
	_add("@events", {"name": event_name, "fields": _copy(fields, 0)})


# Gives this tick a line in the Events panel.
func log_line(text: String) -> void:
	_add("@log", text)


# Notes a draw that should be even from 0 to 1, and gives it back.
func random(stream: String, result: float) -> float:
	_add("@rng", {"stream": stream, "result": result})
	return result


func _add(key: String, item) -> void:
	if _file == null:
		return
	if not _extras.has(key):
		_extras[key] = []
	_extras[key].append(item)


func _view(nodes: Array) -> Dictionary:
	var bodies := []
	_find_static_bodies(get_tree().root, bodies)
	_is_3d = false
	for node in nodes + bodies:
		_is_3d = _is_3d or node is Spatial
	var shown := plane if _is_3d else "xy"
	_across = AXES[shown[0]]
	_along = AXES[shown[1]]
	var backdrop := []
	for body in bodies:
		_draw_body(body, STATIC_COLOR, backdrop)
	return {
		"rate": Engine.iterations_per_second,
		"plane": shown,
		# Seen from above, Godot's z grows down the screen.
		"y_up": _is_3d and shown != "xz",
		"backdrop": backdrop,
	}


func _find_static_bodies(node: Node, found: Array) -> void:
	if node.is_in_group(group):
		return
	if node is StaticBody2D or node is StaticBody:
		found.append(node)
	for child in node.get_children():
		_find_static_bodies(child, found)


func _actions() -> Dictionary:
	var input := {}
	for action in InputMap.get_actions():
		if action.begins_with("ui_") and not action in GAME_UI_ACTIONS:
			continue
		var control := _identifier(action)
		if action in analog_actions:
			input[control] = Input.get_action_strength(action)
		else:
			input[control] = Input.is_action_pressed(action)
	return input


# The debugger's conditions name a control, as in `input.jump`.
func _identifier(action: String) -> String:
	if action.is_valid_identifier():
		return action
	var word := ""
	for letter in action:
		word += letter if ("_" + letter).is_valid_identifier() else "_"
	return word if word.is_valid_identifier() else "_" + word


func _state_of(node: Node, delta: float, positions: Dictionary) -> Dictionary:
	# Counted, since the engine's own ids differ between two runs that are to be compared.
	var instance := node.get_instance_id()
	if not _ids.has(instance):
		_ids[instance] = _ids.size() + 1
	var state := {"id": _ids[instance], "name": node.name}
	if node is Node2D:
		state["position"] = node.global_position
		state["rotation"] = node.global_rotation
	elif node is Spatial:
		state["position"] = node.global_transform.origin
		state["rotation"] = node.global_transform.basis.orthonormalized().get_euler()
	if node is RigidBody2D or node is RigidBody:
		state["velocity"] = node.linear_velocity
		state["angular_velocity"] = node.angular_velocity
	elif state.has("position"):
		var at = state["position"]
		positions[instance] = at
		state["velocity"] = (at - _last_positions.get(instance, at)) / max(delta, 1e-9)
	state["vars"] = _variables_of(node, 0)
	return state


func _variables_of(object: Object, depth: int) -> Dictionary:
	var script = object.get_script()
	if not _variable_names.has(script):
		_variable_names[script] = []
		for property in object.get_property_list():
			if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
				_variable_names[script].append(property["name"])
	var variables := {}
	for variable in _variable_names[script]:
		variables[variable] = _copy(object.get(variable), depth + 1)
	return variables


# A value without objects in it, which later changes do not reach.
func _copy(value, depth: int):
	var type := typeof(value)
	if type < TYPE_OBJECT:
		return value
	if depth > MAX_DEPTH:
		return "<too deep>"
	if type == TYPE_OBJECT:
		return _copy_object(value, depth)
	if type == TYPE_DICTIONARY:
		var entries := {}
		for key in value:
			entries[str(key)] = _copy(value[key], depth + 1)
		return entries
	var items := []
	for item in value:
		items.append(_copy(item, depth + 1))
	return items


func _copy_object(object, depth: int):
	if not is_instance_valid(object):
		return null
	if object is Node:
		return object.name
	if object.get_script() == null:
		return "<%s>" % object.get_class()
	# An object counts for several levels, as those that refer to each other multiply fast.
	return _variables_of(object, depth + 2)


func _draw_member(node: Node, shapes: Array) -> void:
	if node is CollisionObject2D or node is CollisionObject:
		_draw_body(node, AREA_COLOR if node is Area2D or node is Area else BODY_COLOR, shapes)
	for child in node.get_children():
		if not child.is_in_group(group):
			_draw_member(child, shapes)


func _draw_body(body: Node, color: Array, shapes: Array) -> void:
	for holder in body.get_shape_owners():
		if body.is_shape_owner_disabled(holder):
			continue
		var placed = body.global_transform * body.shape_owner_get_transform(holder)
		if placed is Transform2D:
			var basis := Basis(_lift(placed.x), _lift(placed.y), Vector3.BACK)
			placed = Transform(basis, _lift(placed.origin))
		# The rest of a broken game can still be seen.
		var size: float = (placed * Vector3.ONE).length()
		if is_nan(size) or is_inf(size):
			continue
		for index in body.shape_owner_get_shape_count(holder):
			for shape in _outlines(body.shape_owner_get_shape(holder, index), placed):
				shape["color"] = color
				shapes.append(shape)


# What one collision shape looks like on the plane.
func _outlines(shape: Resource, placed: Transform) -> Array:
	var outlines := []
	var points := []
	if shape is CircleShape2D or shape is SphereShape:
		outlines.append(_circle(placed, shape.radius))
	elif shape is CapsuleShape2D or shape is CapsuleShape:
		var end: Vector3 = (Vector3.BACK if shape is CapsuleShape else Vector3.UP) * shape.height / 2
		points = _ball(placed, end, shape.radius) + _ball(placed, -end, shape.radius)
	elif shape is RectangleShape2D or shape is BoxShape:
		for corner in 8:
			var signs := Vector3(corner & 1, corner >> 1 & 1, corner >> 2) * 2 - Vector3.ONE
			points.append(_lift(shape.extents) * signs)
	elif shape is CylinderShape:
		for side in ROUND_SIDES:
			var rim := Vector3(shape.radius, shape.height / 2, 0)
			rim = rim.rotated(Vector3.UP, TAU * side / ROUND_SIDES)
			points += [rim, -rim]
	elif shape is ConvexPolygonShape2D or shape is ConvexPolygonShape:
		points = Array(shape.points)
	elif shape is SegmentShape2D:
		outlines.append(_line(placed, shape.a, shape.b))
	elif shape is ConcavePolygonShape2D:
		var ends: PoolVector2Array = shape.segments
		for index in range(1, ends.size(), 2):
			outlines.append(_line(placed, ends[index - 1], ends[index]))
	elif shape is ConcavePolygonShape:
		var faces: PoolVector3Array = shape.get_faces()
		for index in range(2, faces.size(), 3):
			outlines += _hull(placed, [faces[index - 2], faces[index - 1], faces[index]])
	return outlines + _hull(placed, points)


func _circle(placed: Transform, radius: float) -> Dictionary:
	var across := placed.basis.xform_inv(_across)
	var along := placed.basis.xform_inv(_along)
	if abs(across.length() - along.length()) + abs(across.dot(along)) > 0.001 * across.length():
		var oval := _hull(placed, _ball(placed, Vector3.ZERO, radius))
		if oval.size() > 0:
			return oval[0]
	var center := _pair(_project(placed.origin))
	return {"shape": "circle", "center": center, "radius": _rounded(radius * across.length())}


# The points of a ball that end up on its outline, however it is turned and scaled.
func _ball(placed: Transform, center: Vector3, radius: float) -> Array:
	var points := []
	for side in ROUND_SIDES:
		var angle: float = TAU * side / ROUND_SIDES
		var outwards := placed.basis.xform_inv(_across * cos(angle) + _along * sin(angle))
		points.append(center + outwards.normalized() * radius)
	return points


# One polygon, or none if the points have no area on the plane.
func _hull(placed: Transform, points: Array) -> Array:
	if points.size() < 3:
		return []
	var flat := PoolVector2Array()
	for point in points:
		flat.append(_project(placed * _lift(point)).snapped(Vector2(0.001, 0.001)))
	var corners := []
	for corner in Geometry.convex_hull_2d(flat):
		corners.append(_pair(corner))
	# The last repeats the first.
	corners.pop_back()
	return [{"shape": "polygon", "points": corners}] if corners.size() > 2 else []


func _line(placed: Transform, from: Vector2, to: Vector2) -> Dictionary:
	var ends := [_pair(_project(placed * _lift(from))), _pair(_project(placed * _lift(to)))]
	return {"shape": "line", "points": ends, "width": 2}


func _lift(point) -> Vector3:
	return point if point is Vector3 else Vector3(point.x, point.y, 0)


func _project(point: Vector3) -> Vector2:
	return Vector2(point.dot(_across), point.dot(_along))


func _pair(point: Vector2) -> Array:
	return [_rounded(point.x), _rounded(point.y)]


func _rounded(number: float) -> float:
	return round(number * 1000.0) / 1000.0


# Godot's own JSON has no NaN, writes vectors as text, and lets control characters through.
func _json(value) -> String:
	var parts := PoolStringArray()
	var text := "null"
	match typeof(value):
		TYPE_NIL:
			pass
		TYPE_BOOL:
			text = "true" if value else "false"
		TYPE_INT:
			text = str(value)
		TYPE_REAL:
			text = _number(value, FLOAT_DIGITS)
		TYPE_VECTOR2:
			text = _parts(value, "xy")
		TYPE_VECTOR3:
			text = _parts(value, "xyz")
		TYPE_QUAT:
			text = _parts(value, "xyzw")
		TYPE_COLOR:
			text = _parts(value, "rgba")
		TYPE_RECT2, TYPE_AABB:
			text = _json({"position": value.position, "size": value.size})
		TYPE_ARRAY:
			for item in value:
				parts.append(_json(item))
			text = "[" + parts.join(",") + "]"
		TYPE_DICTIONARY:
			for key in value:
				parts.append(_quoted(key) + ":" + _json(value[key]))
			text = "{" + parts.join(",") + "}"
		_:
			text = _quoted(str(value))
	return text


func _parts(vector, names: String) -> String:
	var parts := PoolStringArray()
	for part in names:
		parts.append('"%s":%s' % [part, _number(vector[part], VECTOR_DIGITS)])
	return "{" + parts.join(",") + "}"


func _number(number: float, digits: int) -> String:
	if is_nan(number):
		return '"NaN"'
	if is_inf(number):
		return '"Infinity"' if number > 0 else '"-Infinity"'
	if abs(number) < pow(10.0, -300):
		return "0.0"
	var exponent := int(floor(log(abs(number)) / log(10.0)))
	var suffix := ""
	if exponent < -4 or exponent > digits - 2:
		suffix = "e%d" % exponent
		number /= pow(10.0, exponent)
		exponent = 0
	var text := ("%.*f" % [digits - 1 - exponent, number]).replace(",", ".").rstrip("0")
	return text + ("0" if text.ends_with(".") else "") + suffix


func _quoted(text: String) -> String:
	text = text.replace("\\", "\\\\").replace('"', '\\"')
	if text.strip_escapes() != text:
		for code in range(1, 32):
			text = text.replace(char(code), "\\u%04x" % code)
	return '"' + text + '"'
