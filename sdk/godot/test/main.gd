# Plays a 2D yard into yard.jsonl, and then a 3D room into room.jsonl.
extends Node

var _tick := 0
var _level := Node.new()


func _ready() -> void:
	InputMap.add_action("jump high")
	InputMap.add_action("gas")
	Tickscope.analog_actions = PoolStringArray(["gas"])
	Tickscope.start("res://yard.jsonl")
	add_child(_level)
	_build_yard()


func _physics_process(_delta: float) -> void:
	if _tick < 150:
		_level.get_node("Walker").position.x += 1
	match _tick:
		10:
			Input.action_press("jump high")
			Input.action_press("gas", 0.5)
			Tickscope.log_line('a "door" opens')
			Tickscope.random("loot", 0.25)
		12:
			Input.action_release("jump high")
			Input.action_release("gas")
		120:
			_level.get_node("Coin").free()
		150:
			Tickscope.start("res://room.jsonl")
			_level.free()
			_level = Node.new()
			add_child(_level)
			_build_room()
		250:
			# Left open by the trace, so what can be read now has been flushed.
			Directory.new().copy("res://room.jsonl", "res://flushed.jsonl")
			get_tree().quit()
	_tick += 1


func _build_yard() -> void:
	_body(StaticBody2D, "Floor", Vector2(200, 210), RectangleShape2D, {"extents": Vector2(200, 10)})
	var ramp := _body(StaticBody2D, "Ramp", Vector2(300, 200), null, {})
	var outline := CollisionPolygon2D.new()
	outline.polygon = [Vector2(0, 0), Vector2(70, -20), Vector2(100, -80), Vector2(100, 0)]
	ramp.add_child(outline)
	_body(StaticBody2D, "Wire", Vector2(0, 40), SegmentShape2D, {"b": Vector2(0, 160)})

	var coin := _body(Area2D, "Coin", Vector2(250, 60), CircleShape2D, {"radius": 10})
	coin.scale = Vector2(2, 1)
	var ball := _body(load("res://ball.gd"), "Ball", Vector2(50, 100), CircleShape2D, {"radius": 10})
	ball.target = coin
	ball.contact_monitor = true
	ball.contacts_reported = 1
	ball.connect("body_entered", self, "_on_bounce", [ball])
	var crate := _body(RigidBody2D, "Crate", Vector2(120, 60), RectangleShape2D, {})
	crate.rotation = 0.5
	var capsule := {"radius": 5, "height": 20}
	var walker := _body(KinematicBody2D, "Walker", Vector2(150, 30), CapsuleShape2D, capsule)
	walker.rotation = PI / 2
	walker.scale = Vector2(2, 2)


func _build_room() -> void:
	_body(StaticBody, "Floor", Vector3(0, -1, 0), BoxShape, {"extents": Vector3(10, 1, 6)})
	_body(RigidBody, "Ball", Vector3(-5, 3, 2), SphereShape, {"radius": 1})
	_body(KinematicBody, "Log", Vector3(0, 1, 0), CapsuleShape, {"radius": 1, "height": 4})
	_body(KinematicBody, "Drum", Vector3(4, 1, 3), CylinderShape, {"radius": 1, "height": 2})
	var box := _body(KinematicBody, "Box", Vector3(5, 1, -3), BoxShape, {})
	box.rotation.y = PI / 4


func _body(kind, title: String, at, shape_kind, sizes: Dictionary) -> Node:
	var body: Node = kind.new()
	body.name = title
	body.transform.origin = at
	if shape_kind != null:
		var holder: Node = CollisionShape2D.new() if at is Vector2 else CollisionShape.new()
		var shape: Resource = shape_kind.new()
		for size in sizes:
			shape.set(size, sizes[size])
		holder.shape = shape
		body.add_child(holder)
	if not (body is StaticBody2D or body is StaticBody):
		body.add_to_group("tickscope")
	_level.add_child(body)
	return body


func _on_bounce(other: Node, ball: Node) -> void:
	ball.bounces += 1
	Tickscope.event("bounced", {"on": other, "at": ball.position})
